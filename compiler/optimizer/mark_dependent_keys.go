package optimizer

import "hs2d/plan"

// markDependentKeys tells the runtime which keys of an aggregate probably follow from
// another: those from the same table as a key whose sample has no repeats.
func (o *optimizer) markDependentKeys(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || len(aggregate.Keys) < 2 {
		return n
	}
	input := o.estimate(aggregate.Input)
	keys := mapped(plan.ExprsOf(aggregate.Keys), input.expr)
	leaders := map[plan.Node]int{}
	for i, key := range keys {
		if _, taken := leaders[key.origin]; key.identifies && (!taken || isNarrow(key.column)) {
			leaders[key.origin] = i
		}
	}
	marked := *aggregate
	for i, key := range keys {
		// Narrow keys are packed into one word, which costs no more than comparing them.
		if leader, ok := leaders[key.origin]; ok && leader != i && !isNarrow(aggregate.Keys[i].Column) {
			marked.Dependent = append(marked.Dependent, i)
		}
	}
	if marked.Dependent == nil {
		return n
	}
	return &marked
}
