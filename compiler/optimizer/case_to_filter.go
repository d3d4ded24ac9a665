package optimizer

import (
	"slices"

	"hs2d/plan"
)

// skipNulls names the aggregates to which a NULL is the same as no row.
var skipNulls = []string{"sum", "count", "min", "max", "avg"}

// caseToFilter turns the sum(CASE WHEN c THEN x END) of a pivot into a sum of x over the
// rows that meet c. Nothing is built for the other rows, and the sum can be taken early
// although c needs a join.
func caseToFilter(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || !slices.ContainsFunc(aggregate.Calls, pivots) {
		return n
	}
	return &plan.Aggregate{Input: aggregate.Input, Keys: aggregate.Keys, Calls: mapped(aggregate.Calls, func(call plan.AggregateCall) plan.AggregateCall {
		if pivots(call) {
			choice := call.Args[0].(*plan.Case)
			call.Args, call.Filter = choice.Results, choice.Conditions[0]
		}
		return call
	})}
}

func pivots(call plan.AggregateCall) bool {
	if len(call.Args) != 1 || call.Distinct || call.Filter != nil || !slices.Contains(skipNulls, call.Name) {
		return false
	}
	choice, ok := call.Args[0].(*plan.Case)
	return ok && len(choice.Conditions) == 1 && isNullLiteral(choice.Else)
}
