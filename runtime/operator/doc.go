// Package operator has the relational operators.
//
// Rows are pushed. A streaming operator is a task.Consumer that passes its result to the
// next one; each task builds its own chain of them, so they need no locks. An operator
// that needs all its input is a Sink: tasks feed it through private state, which Finish
// brings together, and it then is a task.Source for a later stage.
//
// Batches between operators are dense. Selections live inside filters and scans.
//
// Sinks that may outgrow memory keep their rows in a spill.Store, cut into partitions by
// hash or by range. A partition is a morsel of the next stage, so the step that makes
// spilling possible also makes merging and sorting parallel.
package operator
