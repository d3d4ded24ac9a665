package operator

import (
	"slices"

	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/task"
)

// Project passes on the given expressions of each row.
func Project(input []*plan.Column, exprs []plan.Expr, next task.Consumer) task.Consumer {
	projection := eval.NewProjection(input, exprs)
	return func(in *vector.Batch) error {
		out, err := projection.Eval(in)
		if err != nil {
			return err
		}
		return next(out)
	}
}

// Filter passes on the output columns of the rows that filter selects.
func Filter(input, output []*plan.Column, filter *eval.Filter, next task.Consumer) task.Consumer {
	projection := eval.NewProjection(input, plan.AsExprs(output))
	return func(in *vector.Batch) error {
		rows, err := filter.Select(in)
		if err != nil || len(rows) == 0 {
			return err
		}
		out, err := projection.EvalRows(in, rows)
		if err != nil {
			return err
		}
		return next(out)
	}
}

// Expand passes on each batch once for each of the node's rows of expressions.
func Expand(node *plan.Expand, input, output []*plan.Column, next task.Consumer) task.Consumer {
	variants := make([]task.Consumer, len(node.Rows))
	for i, row := range node.Rows {
		variants[i] = Project(input, plan.Pick(row, node.Output, output), next)
	}
	return func(in *vector.Batch) error {
		for _, variant := range variants {
			if err := variant(in); err != nil {
				return err
			}
		}
		return nil
	}
}

// sides says, for each output column of an operator that pairs rows, where it comes from.
type sides struct {
	// Exactly one of left[i] and right[i] is a position, and the other is -1.
	left, right []int
	gathered    []vector.Vector
	out         vector.Batch
}

func newSides(left, right, output []*plan.Column) *sides {
	s := &sides{gathered: make([]vector.Vector, len(output)), out: vector.Batch{Columns: make([]*vector.Vector, len(output))}}
	for i, position := range plan.Positions(slices.Concat(left, right), output) {
		s.gathered[i].Type = output[i].Type()
		if position < len(left) {
			s.left, s.right = append(s.left, position), append(s.right, -1)
		} else {
			s.left, s.right = append(s.left, -1), append(s.right, position-len(left))
		}
	}
	return s
}

// take makes a vector of some rows of a column. It may use scratch.
type take func(scratch, column *vector.Vector, rows []int32) *vector.Vector

func takeAll(_, column *vector.Vector, _ []int32) *vector.Vector { return column }

func takeRows(scratch, column *vector.Vector, rows []int32) *vector.Vector {
	scratch.Gather(column, rows)
	return scratch
}

func takeRowsOrNull(scratch, column *vector.Vector, rows []int32) *vector.Vector {
	scratch.GatherOrNull(column, rows)
	return scratch
}

// fill sets the output columns that come from one side, whose positions are given.
func (s *sides) fill(positions []int, from []*vector.Vector, rows []int32, how take) *vector.Batch {
	s.out.Len = len(rows)
	for i, position := range positions {
		if position >= 0 {
			s.out.Columns[i] = how(&s.gathered[i], from[position], rows)
		}
	}
	return &s.out
}

// flatten decodes the coded ones among columns, for code that takes only flat vectors.
type flatten struct {
	columns []*vector.Vector
	decoded []vector.Vector
}

func (f *flatten) of(columns []*vector.Vector) []*vector.Vector {
	f.columns, f.decoded = vector.Sized(f.columns, len(columns)), vector.Sized(f.decoded, len(columns))
	for i, column := range columns {
		f.columns[i] = column.Flat(&f.decoded[i])
	}
	return f.columns
}
