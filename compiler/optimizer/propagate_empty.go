package optimizer

import "hs2d/plan"

// propagateEmpty removes the work that an input with no rows makes pointless.
func propagateEmpty(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Union:
		return withoutEmptyBranches(n)
	case *plan.Join:
		return withoutEmptySide(n)
	case *plan.Aggregate:
		if len(n.Keys) == 0 {
			return n
		}
	case *plan.Limit:
		if n.Count == 0 {
			return noRows(n.Columns())
		}
	case *plan.Distribute:
		return n // it still fixes the number of files that are written
	}
	if inputs := n.Inputs(); len(inputs) == 1 && isEmpty(inputs[0]) {
		return noRows(n.Columns())
	}
	return n
}

func withoutEmptyBranches(union *plan.Union) plan.Node {
	branches := kept(union.Branches, func(branch plan.Node) bool { return !isEmpty(branch) })
	switch len(branches) {
	case 0:
		return noRows(union.Output)
	case 1:
		return &plan.Project{Input: branches[0], Assignments: assign(union.Output, branches[0].Columns())}
	}
	return &plan.Union{Branches: branches, Output: union.Output}
}

func withoutEmptySide(join *plan.Join) plan.Node {
	switch {
	case isEmpty(join.Left) && join.Kind == plan.FullJoin:
		return withNulls(join.Right, join.Left.Columns())
	case isEmpty(join.Left), isEmpty(join.Right) && onlyMatches(join.Kind):
		return noRows(join.Columns())
	case !isEmpty(join.Right):
		return join
	case join.Kind == plan.AntiJoin:
		return join.Left
	case join.Kind == plan.MarkJoin:
		return extended(join.Left, plan.Assignment{Column: join.Mark, Expr: plan.Bool(false)})
	}
	return withNulls(join.Left, join.Right.Columns())
}
