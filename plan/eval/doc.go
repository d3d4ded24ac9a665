// Package eval runs expressions over batches. The optimiser folds constants and
// prunes partitions with it, and the runtime filters and projects with it.
//
// An expression compiles to one of two things. A value computes a dense vector, with
// one entry for each selected row. A selector narrows a selection, and copies no data.
// Conditions compile to selectors, so that each term of an AND sees only the rows that
// passed the others.
//
// A part of an expression that reads nothing but one string column is evaluated once
// for each entry when that column arrives with a dictionary.
//
// What is compiled here owns buffers, so each goroutine needs its own, and a result
// lasts until the next call.
package eval
