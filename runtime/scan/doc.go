// Package scan reads tables for the runtime.
//
// It skips as much as it can, from the largest unit down: partitions whose values a
// runtime filter rules out, splits whose statistics fail a condition, whatever the
// format or the cache can skip inside a split, and then rows. The terms of the filter
// above the scan run here, one at a time, and a column is only decoded when a term or
// the output needs it, for the rows that are left.
package scan
