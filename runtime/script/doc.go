// Package script is the operator of TRANSFORM, MAP and REDUCE.
//
// A task starts one process at the first row of a run of morsels, and ends it after the
// last. One goroutine writes the process's input and another reads its output. The task
// itself never blocks on a pipe: it waits, without its worker, until it can either hand
// over a batch or take some lines, so a script may write as much or as little as it
// likes for each row. Rows are spelt and parsed by the SerDes that tables use.
package script
