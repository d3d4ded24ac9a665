// Package exec runs jobs.
//
// Each stage of a job starts when the stages that it needs have ended. It lays the
// morsels of its pipelines end to end, and as many tasks as there are workers take them
// in order. A task builds its own chain of operators, from the source to the sink, and
// pushes each of its morsels through. A sink is closed, and its memory given back, when
// the last stage that reads it has ended.
//
// The first error, or a panic, stops all of that query's tasks at their next batch.
package exec
