package eval

import (
	"bytes"
	"math"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

// outcomes is the set of orderings that satisfy a comparison.
type outcomes uint8

const (
	below outcomes = 1 << iota
	level
	above
	allOutcomes = below | level | above
)

func outcomesOf(op plan.CompareOp, want bool) outcomes {
	set := [...]outcomes{
		plan.Equal: level, plan.NotDistinct: level, plan.NotEqual: below | above,
		plan.Less: below, plan.LessOrEqual: below | level,
		plan.Greater: above, plan.GreaterOrEqual: above | level,
	}[op]
	if !want {
		return allOutcomes &^ set
	}
	return set
}

// admits is 1 if the set has the given result of a three-way comparison, and otherwise 0.
func (o outcomes) admits(order int) int { return int(o>>uint(order+1)) & 1 }

// comparison compares two values.
type comparison struct {
	left, right operand
	outcomes    outcomes
	nullSafe    bool
	picked      []int32
	out         vector.Vector
}

func (c compiler) comparison(e *plan.Compare, want bool) *comparison {
	return &comparison{
		left: c.operand(e.Left), right: c.operand(e.Right),
		outcomes: outcomesOf(e.Op, want), nullSafe: e.Op == plan.NotDistinct,
	}
}

func (c *comparison) sides(in *vector.Batch, rows []int32) (left, right *vector.Vector, err error) {
	if left, err = c.left.value.eval(in, rows); err == nil {
		right, err = c.right.value.eval(in, rows)
	}
	return left, right, err
}

func (c *comparison) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	if c.left.column != nil && c.right.column != nil {
		return c.test(in.Columns[c.left.column.position], in.Columns[c.right.column.position], rows), nil
	}
	left, right, err := c.sides(in, rows)
	if err != nil {
		return nil, err
	}
	picked := c.test(left, right, vector.Sequence(len(rows)))
	vector.Translate(picked, rows)
	return picked, nil
}

func (c *comparison) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	left, right, err := c.sides(in, rows)
	if err != nil {
		return nil, err
	}
	out := flags(&c.out, len(rows), c.test(left, right, vector.Sequence(len(rows))))
	if !c.nullSafe {
		out.AddNulls(left.Nulls)
		out.AddNulls(right.Nulls)
	}
	return out, nil
}

// test returns, in c's own buffer, the rows that pass.
func (c *comparison) test(left, right *vector.Vector, rows []int32) []int32 {
	c.picked = vector.Sized(c.picked, len(rows))
	out := c.picked
	if c.nullSafe && (left.Nulls != nil || right.Nulls != nil) {
		return compareAny(out, rows, left, right, c.outcomes)
	}
	if rows = withoutNulls(out, right, withoutNulls(out, left, rows)); len(rows) == 0 {
		return out[:0]
	}
	switch left.Type.Layout() {
	case types.Ints:
		return compareInts(out, rows, left.Ints, right.Ints, c.outcomes)
	case types.Floats:
		return compareFloats(out, rows, left.Floats, right.Floats, c.outcomes)
	case types.Strings:
		return compareStrings(out, rows, left, right, c.outcomes)
	}
	return compareAny(out, rows, left, right, c.outcomes)
}

func compareInts(out, rows []int32, left, right []int64, set outcomes) []int32 {
	n := 0
	switch set {
	case level, below | above:
		unwanted := vector.Bit(set != level)
		for _, row := range rows {
			out[n] = row
			n += vector.Bit(left[row] == right[row]) ^ unwanted
		}
	default:
		if set == above || set == below|level {
			left, right = right, left
		}
		unwanted := vector.Bit(set&level != 0)
		for _, row := range rows {
			out[n] = row
			n += vector.Bit(left[row] < right[row]) ^ unwanted
		}
	}
	return out[:n]
}

func compareFloats(out, rows []int32, left, right []float64, set outcomes) []int32 {
	n := 0
	for _, row := range rows {
		x, y := left[row], right[row]
		order := vector.Bit(x > y) - vector.Bit(x < y)
		if math.IsNaN(x - y) {
			order = vector.CompareFloats(x, y)
		}
		out[n] = row
		n += set.admits(order)
	}
	return out[:n]
}

func compareStrings(out, rows []int32, left, right *vector.Vector, set outcomes) []int32 {
	n := 0
	if set == level || set == below|above {
		for _, row := range rows {
			out[n] = row
			n += vector.Bit(bytes.Equal(left.BytesAt(int(row)), right.BytesAt(int(row))) == (set == level))
		}
		return out[:n]
	}
	for _, row := range rows {
		out[n] = row
		n += set.admits(bytes.Compare(left.BytesAt(int(row)), right.BytesAt(int(row))))
	}
	return out[:n]
}

func compareAny(out, rows []int32, left, right *vector.Vector, set outcomes) []int32 {
	n := 0
	for _, row := range rows {
		out[n] = row
		n += set.admits(vector.Compare(left, int(row), right, int(row)))
	}
	return out[:n]
}
