package operator

import (
	"context"
	"sync"

	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/runtime/spill"
	"hs2d/runtime/task"
)

// maxQueuedBytes is how far tasks may run ahead of the rows that have been taken.
const maxQueuedBytes = 16 << 20

// Ordered puts a stage's rows back in the order of their morsels, applies a limit, and
// stops the stage once that is reached. A task that runs too far ahead waits, without its worker.
type Ordered struct {
	limit *plan.Limit // may be nil
	// buffer takes the rows, unless a client does, through Next.
	buffer *Buffer

	mu      sync.Mutex
	head    int // the first morsel that has not ended
	early   map[int]*earlyMorsel
	ready   []*vector.Batch
	queued  int64 // bytes, early and ready
	rank    int64 // rows that have come in order, kept or not
	ended   bool
	failure error
	changed chan struct{}
}

// earlyMorsel is the rows of a morsel that is not the head yet.
type earlyMorsel struct {
	batches []*vector.Batch
	ended   bool
}

// NewResults returns the sink whose rows a client takes with Next.
func NewResults(limit *plan.Limit) *Ordered {
	return &Ordered{limit: limit, early: map[int]*earlyMorsel{}, changed: make(chan struct{})}
}

// NewLimit returns the sink of a limit that a later stage reads.
func NewLimit(q *task.Query, limit *plan.Limit, columns []*plan.Column) *Ordered {
	o := NewResults(limit)
	o.buffer = NewBuffer(q, columns)
	return o
}

// NewConsumer implements Sink.
func (o *Ordered) NewConsumer(t *task.Task) task.Consumer {
	t.AfterMorsel(func() error { return o.add(t.Morsel, nil) })
	return func(in *vector.Batch) error {
		if _, to := o.limit.Within(0, int64(in.Len)); to < in.Len {
			in = in.Slice(0, to) // the rest is past the limit wherever the batch falls
		}
		err := o.add(t.Morsel, in.Clone())
		for err == nil {
			changed := o.congestion(t.Morsel)
			if changed == nil {
				break
			}
			err = t.Await(changed)
		}
		return err
	}
}

// congestion returns nil if the morsel may go on, and otherwise something to wait for.
func (o *Ordered) congestion(morsel int) <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.queued <= maxQueuedBytes || morsel == o.head && len(o.ready) == 0 {
		return nil
	}
	return o.changed
}

// add takes a batch of a morsel, or nil for its end.
func (o *Ordered) add(morsel int, rows *vector.Batch) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.early[morsel] == nil {
		o.early[morsel] = &earlyMorsel{}
	}
	if m := o.early[morsel]; rows == nil {
		m.ended = true
	} else {
		m.batches = append(m.batches, rows)
		o.queued += rows.Size()
	}
	if morsel != o.head {
		return nil
	}
	defer o.announce()
	for m := o.early[o.head]; m != nil; m = o.early[o.head] {
		batches := m.batches
		m.batches = nil
		for _, batch := range batches {
			if err := o.release(batch); err != nil {
				return err
			}
		}
		if !m.ended {
			break
		}
		delete(o.early, o.head)
		o.head++
	}
	return nil
}

// release takes the next batch in order.
func (o *Ordered) release(rows *vector.Batch) error {
	o.queued -= rows.Size()
	first := o.rank
	o.rank += int64(rows.Len)
	from, to := o.limit.Within(first, o.rank)
	if to-from < rows.Len {
		rows = rows.Slice(from, to).Clone()
	}
	switch {
	case rows.Len == 0:
	case o.buffer != nil:
		if err := o.buffer.store.Add(spill.Position{Index: int(first)}, rows, nil); err != nil {
			return err
		}
	default:
		o.ready, o.queued = append(o.ready, rows), o.queued+rows.Size()
	}
	if o.limit.Reached(o.rank) {
		return task.ErrEnough
	}
	return nil
}

func (o *Ordered) announce() {
	close(o.changed)
	o.changed = make(chan struct{})
}

// End tells Next that no more rows will come, and why if that is a failure.
func (o *Ordered) End(failure error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ended, o.failure, o.early = true, failure, nil
	o.announce()
}

// Next returns the next batch, or nil after the last.
func (o *Ordered) Next(ctx context.Context) (*vector.Batch, error) {
	for {
		rows, changed, err := o.take()
		if changed == nil {
			return rows, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// take is Next, or returns something to wait for.
func (o *Ordered) take() (*vector.Batch, <-chan struct{}, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.failure != nil, o.ended && len(o.ready) == 0:
		return nil, nil, o.failure
	case len(o.ready) == 0:
		return nil, o.changed, nil
	}
	rows := o.ready[0]
	o.ready[0], o.ready = nil, o.ready[1:]
	o.queued -= rows.Size()
	o.announce()
	return rows, nil, nil
}

// Finish implements Sink.
func (*Ordered) Finish(*task.Task) error { return nil }

// Source implements Result.
func (o *Ordered) Source(columns []*plan.Column) task.Source { return o.buffer.Source(columns) }

// Close implements Sink.
func (o *Ordered) Close() {
	if o.buffer != nil {
		o.buffer.Close()
	}
}
