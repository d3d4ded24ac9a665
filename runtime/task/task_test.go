package task

import (
	"errors"
	"sync/atomic"
	"testing"

	"hs2d/data/sqlerr"
	"hs2d/runtime/pool"
)

func TestAPanicStopsOnlyItsOwnQuery(t *testing.T) {
	workers := pool.New(2)
	var crashes, done atomic.Int32
	run := func(piece func(t *Task, i int) error) error {
		q := &Query{Workers: workers.Size(), Share: workers.NewShare(), Crashed: func(error, []byte) { crashes.Add(1) }}
		return q.Run(t.Context(), func(t *Task) error {
			return t.Parallel(100, func(t *Task) func(int) error {
				return func(i int) error { return piece(t, i) }
			})
		})
	}
	err := run(func(t *Task, i int) error {
		if i == 1 {
			panic("a bug")
		}
		return t.Await(nil) // only the panic can end this
	})
	if !errors.Is(err, sqlerr.Internal) || crashes.Load() != 1 {
		t.Errorf("error %v, after %d crashes", err, crashes.Load())
	}
	err = run(func(*Task, int) error {
		done.Add(1)
		return nil
	})
	if err != nil || done.Load() != 100 {
		t.Errorf("the next query did %d pieces, with error %v", done.Load(), err)
	}
}
