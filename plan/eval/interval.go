package eval

import (
	"math"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

// interval says that an integer, date or narrow decimal lies from low to high. It is
// the commonest filter, and takes one subtraction and one comparison for a row.
type interval struct {
	subject   plan.Expr
	low, high int64
}

// intervalOf recognises the test that a comparison with a constant is want.
func intervalOf(e *plan.Compare, want bool) (interval, bool) {
	subject, op, constant := e.AgainstLiteral()
	if constant == nil || op == plan.NotDistinct || subject.Type().Layout() != types.Ints || constant.IsNull(0) {
		return interval{}, false
	}
	bound, set := constant.Ints[0], outcomesOf(op, want)
	if set == below|above || bound == math.MinInt64 || bound == math.MaxInt64 {
		return interval{}, false
	}
	open := int64(vector.Bit(set&level == 0))
	result := interval{subject: subject, low: bound + open, high: bound - open}
	if set&below != 0 {
		result.low = math.MinInt64
	}
	if set&above != 0 {
		result.high = math.MaxInt64
	}
	return result, true
}

type intervalSelector struct {
	operand   operand
	low, high int64
}

func (c compiler) intervalSelector(i interval) *intervalSelector {
	return &intervalSelector{operand: c.operand(i.subject), low: i.low, high: i.high}
}

func (s *intervalSelector) pick(in *vector.Batch, rows []int32) ([]int32, error) {
	if s.low > s.high {
		return nil, nil
	}
	return s.operand.pick(in, rows, func(out []int32, v *vector.Vector, rows []int32) []int32 {
		picked := selectInterval(out, rows, v.Ints, s.low, uint64(s.high-s.low))
		return withoutNulls(out, v, picked)
	})
}

func selectInterval(out, rows []int32, values []int64, low int64, width uint64) []int32 {
	n := 0
	if len(rows) == len(values) {
		for row, x := range values {
			out[n] = int32(row)
			n += vector.Bit(uint64(x-low) <= width)
		}
		return out[:n]
	}
	for _, row := range rows {
		out[n] = row
		n += vector.Bit(uint64(values[row]-low) <= width)
	}
	return out[:n]
}
