package pool

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestNoMoreTasksRunThanThereAreWorkers(t *testing.T) {
	p := New(3)
	var running atomic.Int32
	var tasks sync.WaitGroup
	for range 20 {
		tasks.Go(func() {
			w := p.NewShare().Acquire()
			defer w.Release()
			for range 200 {
				if n := running.Add(1); n > 3 {
					t.Errorf("%d tasks are running", n)
				}
				running.Add(-1)
				w.Yield()
				w.Without(func() {})
			}
		})
	}
	tasks.Wait()
	if p.free != 3 {
		t.Errorf("%d workers are free at the end", p.free)
	}
}

// The endless query only ends once the other has run, so an unfair pool would hang.
func TestAnEndlessQueryLetsANewOneIn(t *testing.T) {
	p := New(1)
	endless := p.NewShare().Acquire()
	defer endless.Release()
	var served atomic.Bool
	go func() {
		w := p.NewShare().Acquire()
		defer w.Release()
		served.Store(true)
	}()
	for !served.Load() {
		endless.Yield()
	}
	if p.waiters.Load() != 0 {
		t.Error("a task is still waiting")
	}
}
