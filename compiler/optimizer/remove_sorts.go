package optimizer

import "hs2d/plan"

// removeSorts drops the sorts whose order nothing can see: beneath an aggregate with
// no function like collect_list, and on the side of a join that is only searched.
func removeSorts(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Aggregate:
		if every(n.Calls, func(call plan.AggregateCall) bool { return !call.Function.Ordered }) && !anyExpr(n, plan.Volatile) {
			return mapInputs(n, unsorted)
		}
	case *plan.Join:
		if onceForEachLeftRow(n.Kind) {
			return plan.WithInputs(n, n.Left, unsorted(n.Right))
		}
	}
	return n
}

func unsorted(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		return unsorted(n.Input)
	case *plan.Distribute:
		return unsorted(n.Input)
	case *plan.Project, *plan.Filter, *plan.Union, *plan.Join, *plan.Generate:
		if !anyExpr(n, plan.Volatile) {
			return mapInputs(n, unsorted)
		}
	}
	return n
}
