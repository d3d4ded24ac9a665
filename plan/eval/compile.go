package eval

import (
	"fmt"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

// value computes an expression for some rows of a batch. Entry i of the result,
// which may be coded, belongs to rows[i].
type value interface {
	eval(in *vector.Batch, rows []int32) (*vector.Vector, error)
}

// selector picks the rows for which a condition has the wanted truth value. The result
// is rows itself or the selector's own buffer.
type selector interface {
	pick(in *vector.Batch, rows []int32) ([]int32, error)
}

// compiler turns expressions over one list of columns into values and selectors.
type compiler struct {
	positions map[*plan.Column]int
	// perEntry is set beneath a part that is already evaluated by dictionary entry.
	perEntry bool
}

func newCompiler(input []*plan.Column) compiler {
	positions := make(map[*plan.Column]int, len(input))
	for i, column := range input {
		positions[column] = i
	}
	return compiler{positions: positions}
}

func (c compiler) position(column *plan.Column) int {
	position, ok := c.positions[column]
	if !ok {
		panic(fmt.Sprintf("the plan mentions column %s where it does not exist", column.Name))
	}
	return position
}

func (c compiler) values(exprs []plan.Expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = c.value(e)
	}
	return values
}

func (c compiler) value(e plan.Expr) value {
	if column := c.soleStringColumn(e); column != nil {
		return &codedValue{entries: c.entries(column, e), out: vector.New(e.Type(), 0)}
	}
	switch e := e.(type) {
	case *plan.Column:
		return &columnValue{position: c.position(e), out: vector.Vector{Type: e.Type()}}
	case *plan.Literal:
		return &literalValue{literal: e.Value}
	case *plan.Call:
		return newCallValue(e.Function, c.values(e.Args))
	case *plan.Case:
		return c.caseValue(e)
	case *plan.Compare:
		return c.comparison(e, true)
	case *plan.In:
		return c.membership(e, true)
	case *plan.IsNull:
		return &nullTest{operand: c.operand(e.Operand), want: true}
	case *plan.Not:
		return &notValue{operand: c.value(e.Operand), out: vector.New(types.Boolean, 0)}
	case *plan.And:
		return &logicValue{terms: c.values(e.Terms), decisive: false, out: vector.New(types.Boolean, 0)}
	case *plan.Or:
		return &logicValue{terms: c.values(e.Terms), decisive: true, out: vector.New(types.Boolean, 0)}
	}
	panic(fmt.Sprintf("a %T cannot be evaluated", e))
}

// selector compiles a test for the rows where e is want, and so not NULL.
func (c compiler) selector(e plan.Expr, want bool) selector {
	if column := c.soleStringColumn(e); column != nil {
		entries := c.entries(column, e)
		return &codedSelector{entries: entries, flat: entries.compiler.selector(e, want), want: want}
	}
	switch e := e.(type) {
	case *plan.Not:
		return c.selector(e.Operand, !want)
	case *plan.And:
		return c.connective(e.Terms, want, want)
	case *plan.Or:
		return c.connective(e.Terms, want, !want)
	case *plan.IsNull:
		return &nullTest{operand: c.operand(e.Operand), want: want}
	case *plan.In:
		return c.membership(e, want)
	case *plan.Compare:
		if interval, ok := intervalOf(e, want); ok {
			return c.intervalSelector(interval)
		}
		return c.comparison(e, want)
	}
	return &truthTest{operand: c.operand(e), want: want}
}

// connective picks the rows where all of the terms are want, or else any of them.
func (c compiler) connective(terms []plan.Expr, want, all bool) selector {
	selectors := make([]selector, len(terms))
	for i, term := range terms {
		selectors[i] = c.selector(term, want)
	}
	if all {
		return allOf(selectors)
	}
	return &anyOf{terms: selectors}
}

// soleStringColumn returns the column that e reads, if e does real work on one string
// column and nothing else.
func (c compiler) soleStringColumn(e plan.Expr) *plan.Column {
	if c.perEntry || len(e.Operands()) == 0 {
		return nil
	}
	if test, ok := e.(*plan.IsNull); ok && len(test.Operand.Operands()) == 0 {
		return nil
	}
	var sole *plan.Column
	disqualified := plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Column:
			if sole == nil {
				sole = e
			}
			return e != sole || e.Type().Layout() != types.Strings
		case *plan.Call:
			return e.Function.Volatile
		}
		return false
	})
	if disqualified {
		return nil
	}
	return sole
}
