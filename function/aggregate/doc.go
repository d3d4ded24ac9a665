// Package aggregate declares the aggregate functions.
//
// An accumulator keeps one slice for each part of its state, indexed by group, and
// updates it in a loop of its own. The common ones have further loops for a batch
// without NULLs and for a single group. Aggregates that need several states are a
// composite of simple accumulators and a function that finishes them: avg is a sum
// and a count, percentile a list and a fraction.
//
// Merging a state into an empty group reproduces it exactly, so a result never depends
// on whether its group was spilled.
package aggregate
