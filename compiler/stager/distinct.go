package stager

import (
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

// distinctSet is what some DISTINCT calls remove duplicates from.
type distinctSet struct {
	// exprs are the calls' arguments, and then their filter if they have one.
	exprs   []plan.Expr
	columns []*plan.Column // exprs, in the lower aggregate
}

// withoutDistinctCalls turns an aggregate with DISTINCT calls into two, so that removing
// duplicates is parallel and spills like any grouping. The lower one also groups by the
// calls' arguments, and gives partial results of the other calls. If the arguments
// differ among calls, each row is first repeated for each set of them, with a tag.
func withoutDistinctCalls(n *plan.Aggregate) *plan.Aggregate {
	sets, setOfCall := distinctSets(n.Calls)
	if len(sets) == 0 {
		return n
	}
	lower := &plan.Aggregate{Input: n.Input, Keys: slices.Clone(n.Keys)}
	upper := &plan.Aggregate{Input: lower, Keys: plan.PassOn(plan.Assigned(n.Keys))}
	inSet := func(int) plan.Expr { return nil }
	if len(sets) == 1 {
		for i, e := range sets[0].exprs {
			lower.Keys = append(lower.Keys, plan.Assignment{Column: sets[0].columns[i], Expr: e})
		}
	} else {
		expand, added := repeatForSets(n.Input, sets)
		lower.Input, lower.Keys = expand, append(lower.Keys, plan.PassOn(added)...)
		inSet = func(set int) plan.Expr { return &plan.Compare{Op: plan.Equal, Left: added[0], Right: tagOf(set)} }
	}
	for i, call := range n.Calls {
		final := plan.AggregateCall{Column: call.Column, Name: call.Name, Function: call.Function}
		if call.Distinct {
			columns := plan.AsExprs(sets[setOfCall[i]].columns)
			final.Args = columns[:len(call.Args)]
			final.Filter = plan.Conjoin(append(plan.Conjuncts(inSet(setOfCall[i])), columns[len(call.Args):]...))
		} else {
			partial := call
			partial.Column, partial.Function = plan.NewColumn(call.Name, call.Function.State), call.Function.Partial()
			partial.Filter = plan.Conjoin(append(plan.Conjuncts(inSet(0)), plan.Conjuncts(call.Filter)...))
			lower.Calls = append(lower.Calls, partial)
			final.Function, final.Args, final.Filter = call.Function.Final(), []plan.Expr{partial.Column}, inSet(0)
		}
		upper.Calls = append(upper.Calls, final)
	}
	return upper
}

func distinctSets(calls []plan.AggregateCall) (sets []distinctSet, setOfCall []int) {
	setOfCall = make([]int, len(calls))
	for i, call := range calls {
		if !call.Distinct {
			continue
		}
		exprs := slices.Clone(call.Args)
		if call.Filter != nil {
			exprs = append(exprs, call.Filter)
		}
		setOfCall[i] = slices.IndexFunc(sets, func(set distinctSet) bool { return slices.EqualFunc(set.exprs, exprs, plan.Same) })
		if setOfCall[i] >= 0 {
			continue
		}
		set := distinctSet{exprs: exprs}
		for _, e := range exprs {
			set.columns = append(set.columns, plan.NewColumn(plan.Format(e), e.Type()))
		}
		setOfCall[i], sets = len(sets), append(sets, set)
	}
	return sets, setOfCall
}

func tagOf(set int) plan.Expr { return &plan.Literal{Value: vector.OfInts(types.Int, int64(set))} }

// repeatForSets gives each row once for each set. It adds the tag, and the columns of
// every set, of which only the row's own are not NULL.
func repeatForSets(input plan.Node, sets []distinctSet) (_ *plan.Expand, added []*plan.Column) {
	added = []*plan.Column{plan.NewColumn("distinct_set", types.Int)}
	expand := &plan.Expand{Input: input}
	for own, set := range sets {
		added = append(added, set.columns...)
		row := append(plan.AsExprs(input.Columns()), tagOf(own))
		for other := range sets {
			for _, e := range sets[other].exprs {
				if other != own {
					e = plan.Null(e.Type())
				}
				row = append(row, e)
			}
		}
		expand.Rows = append(expand.Rows, row)
	}
	expand.Output = slices.Concat(input.Columns(), added)
	return expand, added
}
