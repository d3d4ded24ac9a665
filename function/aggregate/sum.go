package aggregate

import (
	"math"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

// The digits that sum and avg add to a decimal's precision and scale.
const (
	sumDigits     = 10
	averageDigits = 4
)

func bindSum(call function.Call) (*function.Aggregate, error) {
	if err := checkNumbers(call, 1); err != nil {
		return nil, err
	}
	switch t := call.Args[0].Type; {
	case t.IsInteger():
		return &function.Aggregate{
			Result: types.BigInt, State: types.BigInt,
			NewAccumulator: func() function.Accumulator { return &plainSum[int64]{} },
		}, nil
	case t.Kind == types.KindDecimal:
		return sumExactly(t, min(t.Precision+sumDigits, types.MaxPrecision)), nil
	case t.IsText():
		return sumText, nil
	}
	return sumDoubles, nil
}

var sumDoubles = &function.Aggregate{
	Args: []*types.Type{types.Double}, Result: types.Double, State: types.Double,
	NewAccumulator: func() function.Accumulator { return &plainSum[float64]{} },
}

var sumText = &function.Aggregate{
	Result: types.Double, State: types.Double,
	NewAccumulator: func() function.Accumulator { return &textSum{numbers: vector.Vector{Type: types.Double}} },
}

func sumExactly(t *types.Type, precision int) *function.Aggregate {
	return &function.Aggregate{
		Result: types.Decimal(precision, t.Scale), State: types.Decimal(types.MaxPrecision, t.Scale),
		NewAccumulator: func() function.Accumulator { return &exactSum{} },
	}
}

func bindAverage(call function.Call) (*function.Aggregate, error) {
	if err := checkNumbers(call, 1); err != nil {
		return nil, err
	}
	t := call.Args[0].Type
	if !t.IsInteger() && t.Kind != types.KindDecimal {
		return compose(sumDoubles.Args, types.Double, average, part{sumDoubles, 0}, part{countRows, 0}), nil
	}
	result := types.Double
	if t.Kind == types.KindDecimal {
		result = decimal.Bounded(decimal.WholeDigits(t), t.Scale+averageDigits, 0)
	}
	return compose(nil, result, average, part{sumExactly(t, types.MaxPrecision), 0}, part{countRows, 0}), nil
}

func average(parts []*vector.Vector, out *vector.Vector) error {
	sums := parts[0]
	out.AddNulls(sums.Nulls)
	for i, count := range parts[1].Ints {
		switch {
		case out.IsNull(i):
		case sums.Type.IsFloating():
			out.Floats[i] = sums.Floats[i] / float64(count)
		case out.Type.IsFloating():
			out.Floats[i] = decimal.ToFloat(sums.Wides[i], 0, 64) / float64(count)
		default:
			x, ok := decimal.Divide(sums.Wides[i], sums.Type.Scale, wide.FromInt64(count), 0, out.Type)
			decimal.Set(out, i, x, ok)
		}
	}
	return nil
}

// plainSum adds doubles in the order they come, or integers, which wrap.
type plainSum[T int64 | float64] struct {
	presence
	sums []T
}

func (s *plainSum[T]) Resize(n int) {
	s.resize(n)
	s.sums = resized(s.sums, n)
}

func (s *plainSum[T]) Size() int64 { return 9 * int64(cap(s.sums)) }

func (s *plainSum[T]) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[0])
}

func (s *plainSum[T]) Merge(groups []int32, v *vector.Vector) error {
	s.mark(groups, v.Nulls)
	sums, values := s.sums, function.Values[T](v)[:len(groups)]
	switch {
	case v.Nulls != nil:
		for i, null := range v.Nulls[:len(groups)] {
			if !null {
				sums[groups[i]] += values[i]
			}
		}
	case len(sums) == 1:
		sum := sums[0]
		for _, x := range values {
			sum += x
		}
		sums[0] = sum
	default:
		for i, group := range groups {
			sums[group] += values[i]
		}
	}
	return nil
}

func (s *plainSum[T]) State(groups []int32, out *vector.Vector) {
	results := function.Values[T](out)
	for i, group := range groups {
		results[i] = s.sums[group]
	}
	s.setNulls(groups, out)
}

func (s *plainSum[T]) Result(groups []int32, out *vector.Vector) error {
	s.State(groups, out)
	return nil
}

// textSum counts text that is no number as zero, so a group of only such text sums to 0 as it does in Hive.
type textSum struct {
	plainSum[float64]
	numbers vector.Vector
}

func (s *textSum) Update(groups []int32, args []*vector.Vector) error {
	s.numbers.Reset(len(groups))
	s.numbers.AddNulls(args[0].Nulls)
	for i := range groups {
		s.numbers.Floats[i], _ = value.ParseFloat(args[0].BytesAt(i), 64)
	}
	return s.Merge(groups, &s.numbers)
}

// exactSum adds decimals or integers of either layout. A group's sum is low + high.
// Values go to low, as cheaply as in an integer sum, and only what would overflow it
// goes to high, which most queries never allocate.
type exactSum struct {
	presence
	low  []int64
	high []wide.Int

	zeroed vector.Vector
}

// overflowed stands for a sum that has passed 127 bits. It has more than 38 digits.
var overflowed = wide.Int{Hi: math.MinInt64}

func addOrOverflow(a, b wide.Int) wide.Int {
	sum := a.Add(b)
	if a == overflowed || b == overflowed || (sum.Hi^a.Hi)&(sum.Hi^b.Hi) < 0 {
		return overflowed
	}
	return sum
}

func (s *exactSum) Resize(n int) {
	s.resize(n)
	s.low, s.high = resized(s.low, n), s.high[:min(n, len(s.high))]
}

func (s *exactSum) Size() int64 { return 9*int64(cap(s.low)) + 16*int64(cap(s.high)) }

func (s *exactSum) Update(groups []int32, args []*vector.Vector) error {
	return s.Merge(groups, args[0])
}

func (s *exactSum) Merge(groups []int32, v *vector.Vector) error {
	s.mark(groups, v.Nulls)
	if v.Nulls != nil {
		v = s.withZeros(v)
	}
	narrow := v.Type.Layout() == types.Ints
	if narrow && len(s.low) == 1 {
		s.carry(0, total(v.Ints[:len(groups)]))
		return nil
	}
	for i := 0; i < len(groups); i++ {
		if narrow {
			i += addNarrow(s.low, groups[i:], v.Ints[i:])
		} else {
			i += addWide(s.low, groups[i:], v.Wides[i:])
		}
		if i < len(groups) {
			s.carry(groups[i], decimal.At(v, i))
		}
	}
	return nil
}

// withZeros returns v with zero for each NULL. Masking is quicker than a branch that is hard to predict.
func (s *exactSum) withZeros(v *vector.Vector) *vector.Vector {
	s.zeroed.Type = v.Type
	s.zeroed.Reset(v.Len)
	nulls := v.Nulls[:v.Len]
	if v.Type.Layout() == types.Ints {
		values, kept := v.Ints[:v.Len], s.zeroed.Ints[:v.Len]
		for i, null := range nulls {
			kept[i] = values[i] & int64(vector.Bit(null)-1)
		}
		return &s.zeroed
	}
	values, kept := v.Wides[:v.Len], s.zeroed.Wides[:v.Len]
	for i, null := range nulls {
		mask := int64(vector.Bit(null) - 1)
		kept[i] = wide.Int{Hi: values[i].Hi & mask, Lo: values[i].Lo & uint64(mask)}
	}
	return &s.zeroed
}

// carry adds x to a group's high part, and moves the low part there too.
func (s *exactSum) carry(group int32, x wide.Int) {
	s.high = resized(s.high, len(s.low))
	s.high[group], s.low[group] = addOrOverflow(s.sum(group), x), 0
}

func (s *exactSum) sum(group int32) wide.Int {
	low := wide.FromInt64(s.low[group])
	if int(group) >= len(s.high) {
		return low
	}
	return addOrOverflow(s.high[group], low)
}

// total adds the values with wrap-around, and their upper halves apart, which tells what wrapped.
func total(values []int64) wide.Int {
	var wrapped, upper int64
	for _, n := range values {
		wrapped, upper = wrapped+n, upper+n>>32
	}
	return wide.Product(upper, 1<<32).Add(wide.Int{Lo: uint64(wrapped - upper<<32)})
}

// addNarrow adds rows until one does not fit its sum, and returns how many it added.
func addNarrow(sums []int64, groups []int32, values []int64) int {
	values = values[:len(groups)]
	for i, group := range groups {
		old, n := sums[group], values[i]
		sum := old + n
		if (sum^n)&(sum^old) < 0 {
			return i
		}
		sums[group] = sum
	}
	return len(groups)
}

// addWide is addNarrow for wide values.
func addWide(sums []int64, groups []int32, values []wide.Int) int {
	values = values[:len(groups)]
	for i, group := range groups {
		old, n := sums[group], int64(values[i].Lo)
		sum := old + n
		if (sum^n)&(sum^old) < 0 || values[i].Hi != n>>63 {
			return i
		}
		sums[group] = sum
	}
	return len(groups)
}

func (s *exactSum) State(groups []int32, out *vector.Vector) {
	s.setNulls(groups, out)
	low, results := s.low, out.Wides[:len(groups)]
	if len(s.high) > 0 {
		for i, group := range groups {
			results[i] = s.sum(group)
		}
		return
	}
	for i, group := range groups {
		results[i] = wide.FromInt64(low[group])
	}
}

func (s *exactSum) Result(groups []int32, out *vector.Vector) error {
	if len(s.high) == 0 && out.Type.Layout() == types.Wides { // any int64 fits
		s.State(groups, out)
		return nil
	}
	for i, group := range groups {
		sum := s.sum(group)
		decimal.Set(out, i, sum, s.seen[group] && decimal.Fits(sum, out.Type.Precision))
	}
	return nil
}
