package operator

import (
	"slices"
	"sync"

	"hs2d/data/order"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/memory"
	"hs2d/runtime/spill"
	"hs2d/runtime/task"
)

const (
	// Up to fewGroups are merged by one task.
	fewGroups = 16 << 10
	// Up to sortedGroups come out in the order of their keys, as they do from one reducer
	// of Hive's, and the same however the work fell.
	sortedGroups = 4 << 10

	aggregating = "GROUP BY"
)

// Aggregate groups rows. Each task fills a table of its own, and empties it into hash
// partitions whenever it is full. The next stage merges those, a partition at a time.
// If there are few groups, the tables are merged directly.
type Aggregate struct {
	node    *plan.Aggregate
	input   []*plan.Column
	ordered bool
	store   *spill.Store
	held    *memory.Reservation

	mu     sync.Mutex
	locals []*localGroups // the tables that tasks ended with

	// result is all the rows, unless they are in the store.
	result *vector.Batch
}

// NewAggregate returns the sink of a node that has no DISTINCT calls.
func NewAggregate(q *task.Query, node *plan.Aggregate, input []*plan.Column) *Aggregate {
	a := &Aggregate{node: node, input: input, held: q.NewReservation()}
	stored := keyTypes(node)
	for _, call := range node.Calls {
		stored = append(stored, call.Function.State)
		a.ordered = a.ordered || call.Function.Ordered
	}
	a.store = q.Space.NewStore(stored)
	return a
}

// callInput evaluates the arguments of one call.
type callInput struct {
	args   *eval.Projection
	filter *eval.Filter // may be nil
	flat   flatten
	ids    []int32
}

// NewConsumer implements Sink.
func (a *Aggregate) NewConsumer(t *task.Task) task.Consumer {
	local := &localGroups{groups: newGroups(a.node), store: a.store, held: t.NewReservation(), trial: firstTrial}
	keys := eval.NewProjection(a.input, plan.ExprsOf(a.node.Keys))
	inputs := make([]callInput, len(a.node.Calls))
	for i, call := range a.node.Calls {
		inputs[i].args = eval.NewProjection(a.input, call.Args)
		if call.Filter != nil {
			inputs[i].filter = eval.NewFilter(a.input, call.Filter)
		}
	}
	a.mu.Lock()
	a.locals = append(a.locals, local)
	a.mu.Unlock()
	return func(in *vector.Batch) error {
		// Partial results are merged in the order of their morsels, so none may span two.
		if err := local.makeRoom(t.WorkingMemory(), a.ordered && local.position.Morsel != t.Morsel); err != nil {
			return err
		}
		local.position.Morsel = t.Morsel
		keyRows, err := keys.Eval(in)
		if err != nil {
			return err
		}
		ids := local.number(keyRows.Columns, in.Len)
		for i, accumulator := range local.accumulators {
			args, ids, err := inputs[i].eval(in, ids)
			if err == nil && len(ids) > 0 {
				err = accumulator.Update(ids, args)
			}
			if err != nil {
				return err
			}
		}
		return t.Reserve(local.held, local.size(), aggregating)
	}
}

// eval returns the arguments and the groups of the rows that count.
func (c *callInput) eval(in *vector.Batch, ids []int32) (_ []*vector.Vector, _ []int32, err error) {
	rows := vector.Sequence(in.Len)
	if c.filter != nil {
		if rows, err = c.filter.Select(in); len(rows) == 0 {
			return nil, nil, err
		}
		c.ids = append(c.ids[:0], rows...)
		vector.Translate(c.ids, ids)
		ids = c.ids
	}
	args, err := c.args.EvalRows(in, rows)
	if err != nil {
		return nil, nil, err
	}
	return c.flat.of(args.Columns), ids, nil
}

// Finish implements Sink.
func (a *Aggregate) Finish(t *task.Task) error {
	locals := slices.DeleteFunc(a.locals, func(l *localGroups) bool { return l.table.Len() == 0 })
	a.locals = nil
	defer func() {
		for _, local := range locals {
			local.held.Release()
		}
	}()
	stored, _ := a.store.Totals()
	unstored := 0
	for _, local := range locals {
		unstored += local.table.Len()
	}
	if stored == 0 && (len(locals) <= 1 || unstored <= fewGroups) {
		return a.mergeTables(t, locals)
	}
	err := t.Parallel(len(locals), func(*task.Task) func(int) error {
		return func(i int) error { return locals[i].flush() }
	})
	if stored, bytes := a.store.Totals(); err != nil || len(a.node.Keys) > 0 && (stored > fewGroups || bytes > t.WorkingMemory()) {
		return err
	}
	defer a.store.Close()
	merged := newGroups(a.node)
	for partition := range hashPartitions {
		if err := a.mergePartition(t, merged, partition, a.held); err != nil {
			return err
		}
	}
	return a.keep(t, merged)
}

func (a *Aggregate) mergeTables(t *task.Task, locals []*localGroups) error {
	if len(locals) == 0 {
		return a.keep(t, newGroups(a.node))
	}
	slices.SortFunc(locals, func(x, y *localGroups) int { return x.position.Morsel - y.position.Morsel })
	for _, local := range locals[1:] {
		if err := locals[0].merge(local.states(local.all())); err != nil {
			return err
		}
	}
	return a.keep(t, locals[0].groups)
}

func (a *Aggregate) mergePartition(t *task.Task, into *groups, partition int, held *memory.Reservation) error {
	return eachPart(t, a.store.Chunks(), partition, func(rows *vector.Batch) error {
		if err := into.merge(rows); err != nil {
			return err
		}
		return t.Reserve(held, into.size(), aggregating)
	})
}

// keep makes the groups the result.
func (a *Aggregate) keep(t *task.Task, g *groups) (err error) {
	if len(a.node.Keys) == 0 {
		g.find(nil, 1) // there is a row even with no input
	}
	ids := g.all()
	if len(ids) <= sortedGroups {
		ascending := slices.Repeat([]order.Direction{{NullsFirst: true}}, len(a.node.Keys))
		ids = order.Keys{Columns: g.keys().Columns, Directions: ascending}.Sort(len(ids))
	}
	if a.result, err = g.results(ids); err != nil {
		return err
	}
	return t.Reserve(a.held, a.result.Size(), aggregating)
}

// Source implements Result.
func (a *Aggregate) Source(columns []*plan.Column) task.Source {
	positions := plan.Positions(a.node.Columns(), columns)
	if a.result != nil {
		return FromBatch(a.result, positions)
	}
	return source{partitionBytes(a.store, hashPartitions), func(t *task.Task, next task.Consumer) func(int) error {
		merged, held := newGroups(a.node), t.NewReservation()
		t.AfterAll(func() error { held.Release(); return nil })
		return func(partition int) error {
			if merged.clear(); merged.size() > t.WorkingMemory() {
				merged = newGroups(a.node) // it had kept too much of the earlier partitions
			}
			if err := a.mergePartition(t, merged, partition, held); err != nil {
				return err
			}
			for ids := range slices.Chunk(merged.all(), t.BatchSize) {
				rows, err := merged.results(ids)
				if err == nil {
					err = next(pick(rows, positions))
				}
				if err != nil {
					return err
				}
			}
			return nil
		}
	}}
}

// Close implements Sink.
func (a *Aggregate) Close() {
	a.store.Close()
	a.held.Release()
	a.result, a.locals = nil, nil
}
