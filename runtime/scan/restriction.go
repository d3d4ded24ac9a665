package scan

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/storage/format"
)

// Restriction is something that holds for a column in every row that is wanted.
type Restriction struct {
	Column *plan.Column
	// Condition has the bounds or values. Its Column is not set.
	Condition format.Condition
	// Test, if set, weeds out rows. It may keep some that are not wanted.
	Test eval.Test
}

// restrictionsOf returns what the terms of a filter say about single columns.
func restrictionsOf(filter plan.Expr) []Restriction {
	var restrictions []Restriction
	for _, term := range plan.Conjuncts(filter) {
		subject, condition := conditionOf(term)
		if column, ok := subject.(*plan.Column); ok && !column.Type().IsComplex() {
			restrictions = append(restrictions, Restriction{Column: column, Condition: condition})
		}
	}
	return restrictions
}

// conditionOf returns a condition that the term implies for some expression, or a nil expression.
func conditionOf(term plan.Expr) (plan.Expr, format.Condition) {
	switch e := term.(type) {
	case *plan.In:
		return e.Operand, format.Condition{Values: eval.SortedValues(e.Values)}
	case *plan.Not:
		if test, ok := e.Operand.(*plan.IsNull); ok {
			return test.Operand, format.Condition{}
		}
	case *plan.Compare:
		subject, op, bound := e.AgainstLiteral()
		if bound == nil || bound.IsNull(0) {
			break
		}
		switch op {
		case plan.Equal, plan.NotDistinct:
			return subject, format.Condition{Low: bound, High: bound, Values: bound}
		case plan.Less, plan.LessOrEqual:
			return subject, format.Condition{High: bound}
		case plan.Greater, plan.GreaterOrEqual:
			return subject, format.Condition{Low: bound}
		}
	}
	return nil, format.Condition{}
}

// on returns the restriction as a condition on a column of a file.
func (r Restriction) on(position int) format.Condition {
	t := r.Column.Type()
	c := r.Condition
	return format.Condition{Column: position, Low: retyped(c.Low, t), High: retyped(c.High, t), Values: retyped(c.Values, t)}
}

// retyped relabels values that compare with those of type t.
func retyped(v *vector.Vector, t *types.Type) *vector.Vector {
	if v == nil {
		return nil
	}
	view := v.Slice(0, v.Len)
	view.Type = t
	return view
}

// admitsValue reports whether a one-row value may meet the restriction.
func (r Restriction) admitsValue(v *vector.Vector) bool {
	return r.Condition.Admits(format.Stats{Bounds: v.Repeat(0, 2), OnlyNulls: v.IsNull(0)}) &&
		(r.Test == nil || len(r.Test(make([]int32, 1), v, vector.Sequence(1))) == 1)
}
