package operator

import (
	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/plan"
)

// groups is a table of keys, and the state of each aggregate call for each key.
type groups struct {
	node         *plan.Aggregate
	table        *hashtable.Grouper
	accumulators []function.Accumulator
	ids          []int32
}

func keyTypes(node *plan.Aggregate) []*types.Type { return plan.TypesOf(plan.Assigned(node.Keys)) }

func newGroups(node *plan.Aggregate) *groups {
	g := &groups{node: node, table: hashtable.NewGrouper(keyTypes(node), node.Dependent)}
	for _, call := range node.Calls {
		g.accumulators = append(g.accumulators, call.Function.NewAccumulator())
	}
	return g
}

// clear empties the table for about as many groups again.
func (g *groups) clear() {
	g.table.Clear()
	g.resize()
}

func (g *groups) resize() {
	for _, accumulator := range g.accumulators {
		accumulator.Resize(g.table.Len())
	}
}

func (g *groups) size() int64 {
	size := g.table.Size()
	for _, accumulator := range g.accumulators {
		size += accumulator.Size()
	}
	return size
}

// find returns the group of each of n rows of keys, adding those that are new.
func (g *groups) find(keys []*vector.Vector, n int) []int32 {
	g.ids = vector.Sized(g.ids, n)
	if len(keys) == 0 && g.table.Len() == 1 {
		return g.ids // all zero, since nothing else was ever written
	}
	if g.table.Insert(keys, g.ids) {
		g.resize()
	}
	return g.ids
}

// merge adds rows that states made.
func (g *groups) merge(rows *vector.Batch) error {
	keys := len(g.node.Keys)
	ids := g.find(rows.Columns[:keys], rows.Len)
	for i, accumulator := range g.accumulators {
		if err := accumulator.Merge(ids, rows.Columns[keys+i]); err != nil {
			return err
		}
	}
	return nil
}

// states returns the keys and then the states of the given groups. Nothing more may be
// added before a reset.
func (g *groups) states(ids []int32) *vector.Batch {
	rows := &vector.Batch{Columns: g.table.Keys(ids), Len: len(ids)}
	for i, accumulator := range g.accumulators {
		state := vector.New(g.node.Calls[i].Function.State, len(ids))
		accumulator.State(ids, state)
		rows.Columns = append(rows.Columns, state)
	}
	return rows
}

// results is states with the calls' results instead.
func (g *groups) results(ids []int32) (*vector.Batch, error) {
	rows := &vector.Batch{Columns: g.table.Keys(ids), Len: len(ids)}
	for i, accumulator := range g.accumulators {
		result := vector.New(g.node.Calls[i].Function.Result, len(ids))
		if err := accumulator.Result(ids, result); err != nil {
			return nil, err
		}
		rows.Columns = append(rows.Columns, result)
	}
	return rows, nil
}

// all returns the number of every group.
func (g *groups) all() []int32 { return vector.Sequence(g.table.Len()) }

// keys returns the key of every group.
func (g *groups) keys() *vector.Batch {
	return &vector.Batch{Columns: g.table.Keys(g.all()), Len: g.table.Len()}
}
