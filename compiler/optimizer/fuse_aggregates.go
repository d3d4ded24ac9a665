package optimizer

import (
	"slices"

	"hs2d/plan"
)

// maxFused bounds the aggregates that are compared with each other.
const maxFused = 64

// fuseAggregates computes, in one reading of the tables, the aggregates without GROUP BY
// that a cross join puts side by side. Their inputs must have one shape. They may filter
// small tables differently, and each call then counts only its own rows.
func (o *optimizer) fuseAggregates(n plan.Node) plan.Node {
	inputs := crossJoined(n)
	if len(inputs) < 2 {
		return mapInputs(n, o.fuseAggregates)
	}
	inputs = mapped(inputs, o.fuseAggregates)
	var fused []plan.Node
	var computed []plan.Assignment
	for _, input := range inputs {
		aggregate, projection := scalarAggregateOf(input)
		if aggregate == nil || len(inputs) > maxFused {
			fused = append(fused, input)
			continue
		}
		computed = append(computed, projection...)
		fused = o.fuseWithAny(fused, aggregate)
	}
	if len(fused) == len(inputs) {
		return crossJoin(inputs)
	}
	return extended(crossJoin(fused), computed...)
}

func crossJoin(inputs []plan.Node) plan.Node {
	tree := inputs[0]
	for _, input := range inputs[1:] {
		tree = newJoin(plan.InnerJoin, tree, input, nil)
	}
	return tree
}

// crossJoined returns the inputs of the cross joins that add single rows at the top of a tree.
func crossJoined(n plan.Node) []plan.Node {
	if join, ok := n.(*plan.Join); ok && join.Kind == plan.InnerJoin && join.Condition == nil && singleRow(join.Right) {
		return append(crossJoined(join.Left), join.Right)
	}
	return []plan.Node{n}
}

// scalarAggregateOf recognises an aggregate with no keys, and what is computed from it.
func scalarAggregateOf(n plan.Node) (*plan.Aggregate, []plan.Assignment) {
	var computed []plan.Assignment
	if project, ok := n.(*plan.Project); ok {
		n, computed = project.Input, kept(project.Assignments, func(a plan.Assignment) bool { return !passesOn(a) })
	}
	if aggregate, ok := n.(*plan.Aggregate); ok && len(aggregate.Keys) == 0 && !volatileTree(aggregate) &&
		!slices.ContainsFunc(plan.ExprsOf(computed), plan.Volatile) {
		return aggregate, computed
	}
	return nil, nil
}

// fuseWithAny adds an aggregate's calls to the first of some nodes that can take them,
// or else adds the aggregate to the nodes.
func (o *optimizer) fuseWithAny(nodes []plan.Node, b *plan.Aggregate) []plan.Node {
	for i, n := range nodes {
		a, ok := n.(*plan.Aggregate)
		if !ok || len(a.Keys) > 0 || volatileTree(a) {
			continue
		}
		f := &fusion{optimizer: o, renamed: substitution{}}
		plan.Walk(a, func(n plan.Node) {
			if scan, ok := n.(*plan.Scan); ok {
				f.largest = max(f.largest, o.tableOf(scan).Rows)
			}
		})
		if input, ok := f.fuse(a.Input, b.Input); ok {
			added := plan.MapExprs(b, f.renamed.apply).(*plan.Aggregate).Calls
			nodes[i] = &plan.Aggregate{Input: input, Calls: append(restricted(a.Calls, f.onlyA), restricted(added, f.onlyB)...)}
			return nodes
		}
	}
	return append(nodes, b)
}

// restricted makes calls count only the rows that meet some terms.
func restricted(calls []plan.AggregateCall, terms []plan.Expr) []plan.AggregateCall {
	return mapped(calls, func(call plan.AggregateCall) plan.AggregateCall {
		own := plan.Conjuncts(call.Filter)
		call.Filter = plan.Conjoin(append(own, kept(terms, func(term plan.Expr) bool { return !entails(own, term) })...))
		return call
	})
}

// fusion makes one tree that gives the rows of two, a and b.
type fusion struct {
	*optimizer
	largest float64 // the rows of the largest table
	// renamed holds a's column for each of b's that has one.
	renamed substitution
	// onlyA and onlyB pick each tree's rows from the result.
	onlyA, onlyB []plan.Expr
}

func (f *fusion) fuse(a, b plan.Node) (plan.Node, bool) {
	a, termsA := unfiltered(a)
	b, termsB := unfiltered(b)
	var fused plan.Node
	small := false
	switch a := a.(type) {
	case *plan.Scan:
		b, ok := b.(*plan.Scan)
		if !ok || !sameRows(a, b) {
			return nil, false
		}
		const smallShare = 0.1
		fused, small = f.fuseScans(a, b), f.tableOf(a).Rows <= f.largest*smallShare || !f.enabled(keepCheapPlans)
	case *plan.Join:
		b, ok := b.(*plan.Join)
		if !ok || a.Kind != plan.InnerJoin || b.Kind != plan.InnerJoin {
			return nil, false
		}
		left, leftOK := f.fuse(a.Left, b.Left)
		right, rightOK := f.fuse(a.Right, b.Right)
		if !leftOK || !rightOK || !plan.Same(a.Condition, f.renamed.apply(b.Condition)) {
			return nil, false
		}
		fused = plan.WithInputs(a, left, right)
	default:
		return nil, false
	}
	termsB = mapped(termsB, f.renamed.apply)
	common, onlyA := split(termsA, func(term plan.Expr) bool { return containsSame(termsB, term) })
	onlyB := kept(termsB, func(term plan.Expr) bool { return !containsSame(common, term) })
	if len(onlyA) > 0 && len(onlyB) > 0 {
		common = append(common, simplifyOr([]plan.Expr{allOf(onlyA), allOf(onlyB)}))
	}
	f.onlyA, f.onlyB = append(f.onlyA, onlyA...), append(f.onlyB, onlyB...)
	return filtered(fused, common), small || len(onlyA)+len(onlyB) == 0
}

func sameRows(a, b *plan.Scan) bool {
	return a.Table.QualifiedName() == b.Table.QualifiedName() && a.Sample == nil && b.Sample == nil &&
		slices.EqualFunc(a.Partitions, b.Partitions, func(p, q plan.PartitionFiles) bool {
			return slices.Equal(p.Partition.Values, q.Partition.Values) && slices.Equal(p.Files, q.Files)
		})
}

func (f *fusion) fuseScans(a, b *plan.Scan) plan.Node {
	fused := *a
	fused.Sources, fused.Output = slices.Clone(a.Sources), slices.Clone(a.Output)
	for i, source := range b.Sources {
		if j := slices.Index(fused.Sources, source); j >= 0 {
			f.renamed[b.Output[i]] = fused.Output[j]
		} else {
			fused.Sources, fused.Output = append(fused.Sources, source), append(fused.Output, b.Output[i])
		}
	}
	return &fused
}
