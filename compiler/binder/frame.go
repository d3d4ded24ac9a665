package binder

import (
	"hs2d/compiler/ast"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// frameOf checks a window's frame, which is nil if none was written.
func frameOf(frame *ast.Frame, order []plan.SortKey) (plan.Frame, error) {
	if frame == nil {
		if order == nil {
			return plan.Frame{}, nil
		}
		return plan.Frame{Range: true, End: plan.FrameBound{Bounded: true}}, nil
	}
	bound := plan.Frame{Range: frame.Range, Start: boundOf(frame.Start), End: boundOf(frame.End)}
	problem := ""
	switch {
	case frame.Start.Kind == ast.UnboundedFollowing:
		problem = "its start cannot be UNBOUNDED FOLLOWING"
	case frame.End.Kind == ast.UnboundedPreceding:
		problem = "its end cannot be UNBOUNDED PRECEDING"
	case bound.Start.Bounded && bound.End.Bounded && bound.Start.Offset > bound.End.Offset:
		problem = "its start is after its end"
	case frame.Range && (bound.Start.Offset != 0 || bound.End.Offset != 0):
		switch {
		case len(order) > 1:
			problem = "a RANGE with an offset takes only one ORDER BY key"
		case len(order) == 1 && measurable(order[0].Expr.Type()):
		case bound.Start.Offset > 0 || bound.End.Offset < 0:
			problem = "a RANGE that leaves out the current row must be ordered by a number, a date or a timestamp"
		default:
			// Hive takes the peers: unequal strings are further apart than any offset.
			bound.Start.Offset, bound.End.Offset = 0, 0
		}
	}
	if problem != "" {
		return bound, sqlerr.Semantic.At(frame.Pos(), "Invalid window frame: %s", problem)
	}
	return bound, nil
}

func boundOf(bound ast.Bound) plan.FrameBound {
	switch bound.Kind {
	case ast.Preceding:
		return plan.FrameBound{Bounded: true, Offset: -bound.Offset}
	case ast.CurrentRow, ast.Following:
		return plan.FrameBound{Bounded: true, Offset: bound.Offset}
	}
	return plan.FrameBound{}
}

func measurable(t *types.Type) bool { return t.IsNumeric() || t.IsTemporal() }
