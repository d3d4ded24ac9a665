package memory

import (
	"context"
	"errors"
	"testing"

	"hs2d/data/sqlerr"
)

const limit = 1 << 20

func neverQueues(t *testing.T) func(func()) {
	return func(func()) { t.Fatal("the reservation queued") }
}

func TestWhatCanSpillGetsHalf(t *testing.T) {
	var spare int64
	r := NewBudget(limit, func(bytes int64) { spare = bytes }).NewAccount().NewReservation()
	if !r.TryResize(limit/2) || r.TryResize(limit/2+1) || spare != limit/2 {
		t.Fatalf("holds %d, with %d to spare", r.Size(), spare)
	}
	if err := r.Resize(t.Context(), limit, "a test", neverQueues(t)); err != nil {
		t.Fatal(err)
	}
	if err := r.Resize(t.Context(), limit+1, "a test", neverQueues(t)); !errors.Is(err, sqlerr.OutOfMemory) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestQueriesQueueBehindOneThatOverdraws(t *testing.T) {
	budget := NewBudget(limit, func(int64) {})
	first, second, third := budget.NewAccount(), budget.NewAccount(), budget.NewAccount()
	for _, a := range []*Account{first, second} {
		if err := a.NewReservation().Resize(t.Context(), limit*3/4, "a test", neverQueues(t)); err != nil {
			t.Fatal(err)
		}
	}
	if err := third.NewReservation().Resize(t.Context(), 100, "a small query", neverQueues(t)); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	err := third.NewReservation().Resize(ctx, limit/2, "a test", func(wait func()) { cancel(); wait() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled in the queue: %v", err)
	}
	queued := false
	err = third.NewReservation().Resize(t.Context(), limit/2, "a test", func(wait func()) { queued = true; go first.Close(); wait() })
	if err != nil || !queued {
		t.Errorf("queued %v, error %v", queued, err)
	}
	second.Close()
	third.Close()
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still in use", budget.Used())
	}
}
