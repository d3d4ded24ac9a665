package exec

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"hs2d/plan"
	"hs2d/runtime/operator"
	"hs2d/runtime/task"
)

// stage is a plan.Stage at run time.
type stage struct {
	*plan.Stage
	query *Query
	sink  operator.Sink
	// ended is closed once the sink is finished.
	ended chan struct{}
	// readers counts the stages that still need the sink.
	readers atomic.Int32
	closing sync.Once

	morsels, morselsDone, rows atomic.Int64
	began                      atomic.Pointer[time.Time]
	took                       atomic.Pointer[time.Duration]
}

// morsel is one of a stage's units of work.
type morsel struct {
	pipeline *pipeline
	index    int // in the pipeline's source
	bytes    int64
}

func (s *stage) run(ctx context.Context) error {
	for _, needed := range s.Needs {
		select {
		case <-s.query.stages[needed.ID-1].ended:
		case <-ctx.Done():
			return nil
		}
	}
	began := time.Now()
	s.began.Store(&began)
	if err := s.query.tasks.Run(ctx, s.fill); err != nil {
		return err
	}
	took := time.Since(began)
	s.took.Store(&took)
	s.report()
	close(s.ended)
	for _, needed := range s.Needs {
		if earlier := s.query.stages[needed.ID-1]; earlier.readers.Add(-1) == 0 {
			earlier.closeSink()
		}
	}
	return nil
}

func (s *stage) report() {
	for _, pipeline := range s.Pipelines {
		if node, ok := pipeline.Source.(*plan.Scan); ok {
			for _, warning := range s.query.reports[node].Warnings() {
				s.query.log(warning)
			}
		}
	}
	p := s.progress()
	s.query.log(fmt.Sprintf("Stage-%d (%s) took %d rows in %v", p.ID, p.Label, p.Rows, p.Elapsed.Round(10*time.Microsecond)))
}

func (s *stage) closeSink() {
	if s.sink != nil {
		s.closing.Do(s.sink.Close)
	}
}

// fill runs every morsel into the sink, and finishes that.
func (s *stage) fill(t *task.Task) error {
	pipelines, err := s.pipelines(t)
	if err != nil {
		return err
	}
	var morsels []morsel
	for _, p := range pipelines {
		for i, bytes := range p.source.Morsels() {
			morsels = append(morsels, morsel{pipeline: p, index: i, bytes: bytes})
		}
	}
	s.morsels.Store(int64(len(morsels)))
	// A task takes the morsels from cuts[i] up to cuts[i+1] at one go.
	cuts := everyMorsel(len(morsels))
	if s.worksInRuns() {
		cuts = s.cutIntoRuns(morsels)
	}
	if s.sink = s.newSink(); s.sink == nil {
		cuts = s.cutIntoParts(morsels)
		s.sink = newWriter(s.query.options.Outputs[s.Sink.Output], cuts, s.Sink.Limit)
	}
	err = t.Parallel(len(cuts)-1, func(t *task.Task) func(int) error {
		d := newDriver(t, s)
		return func(piece int) error {
			for t.Morsel = cuts[piece]; t.Morsel < cuts[piece+1]; t.Morsel++ {
				last := t.Morsel+1 == cuts[piece+1] || morsels[t.Morsel+1].index == 0
				if err := d.drive(morsels[t.Morsel], last); err != nil {
					return err
				}
			}
			return nil
		}
	})
	if err != nil && !errors.Is(err, task.ErrEnough) {
		return err
	}
	s.morselsDone.Store(int64(len(morsels)))
	return s.sink.Finish(t)
}

func everyMorsel(n int) []int {
	cuts := make([]int, n+1)
	for i := range cuts {
		cuts[i] = i
	}
	return cuts
}

// newSink returns the stage's sink, or nil if its rows go to an Output.
func (s *stage) newSink() operator.Sink {
	q := s.query
	switch node := s.Sink.Node.(type) {
	case *plan.Aggregate:
		return operator.NewAggregate(q.tasks, node, s.Columns)
	case *plan.Join:
		return operator.NewJoin(q.tasks, node, s.Columns)
	case *plan.Limit:
		return operator.NewLimit(q.tasks, node, s.Columns)
	case *plan.Sort, *plan.Distribute, *plan.Window:
		return operator.NewSorter(q.tasks, node, s.Sink.Limit, s.Columns)
	}
	switch {
	case s.Sink.Shared != nil:
		return operator.NewBuffer(q.tasks, s.Columns)
	case q.results != nil:
		return q.results
	}
	return nil
}

// stopsEarly reports whether the sink may have enough before the morsels run out.
func (s *stage) stopsEarly() bool {
	_, limited := s.Sink.Node.(*plan.Limit)
	return limited || s.Sink.Node == nil && s.Sink.Limit != nil
}
