package optimizer

import (
	"slices"

	"hs2d/plan"
)

// maxInlinedSize bounds the expressions that are built by putting one inside another.
const maxInlinedSize = 200

// mergeProjects folds a projection into the projection above it, unless that would
// compute something twice, or change how often a volatile function is called. It
// also drops a projection that changes nothing.
func mergeProjects(n plan.Node) plan.Node {
	outer, ok := n.(*plan.Project)
	if !ok {
		return n
	}
	if inner, ok := outer.Input.(*plan.Project); ok && canInline(inner, outer) {
		outer = plan.WithInputs(plan.MapExprs(outer, definitions(inner.Assignments).apply), inner.Input).(*plan.Project)
	}
	if every(outer.Assignments, passesOn) && slices.Equal(outer.Columns(), outer.Input.Columns()) {
		return outer.Input
	}
	return outer
}

// canInline reports whether reader may compute for itself what project gives it.
func canInline(project *plan.Project, reader plan.Node) bool {
	uses, nested := map[*plan.Column]int{}, columnSet{}
	plan.VisitExprs(reader, func(e plan.Expr) {
		plan.VisitColumns(e, func(column *plan.Column) { uses[column]++ })
		if !isColumn(e) {
			nested.add(e)
		}
	})
	return every(project.Assignments, func(a plan.Assignment) bool {
		return trivial(a.Expr) || uses[a.Column] <= 1 &&
			!(nested[a.Column] && (plan.Volatile(a.Expr) || exprSize(a.Expr) > maxInlinedSize))
	})
}
