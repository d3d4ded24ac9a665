package cast

import (
	"math"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

// betweenNumbers casts among the numeric types and boolean.
func betweenNumbers(from, to *types.Type) maker {
	switch {
	case to.Kind == types.KindBoolean:
		return nonZero(from)
	case from.Kind == types.KindBoolean && to.IsInteger():
		return loop(func(in, out *vector.Vector) {
			for i, truth := range in.Bools {
				out.Ints[i] = int64(vector.Bit(truth))
			}
		})
	case from.Kind == types.KindBoolean:
		return through(from, types.TinyInt, to, nil)
	case from.IsFloating():
		return fromFloating(from, to)
	case to.IsFloating():
		return toFloating(from, to)
	case to.Kind == types.KindDecimal:
		return toDecimal(from, to)
	case from.Kind == types.KindDecimal:
		return loop(decimalToInteger)
	case from.Kind < to.Kind:
		return same
	}
	return loop(func(in, out *vector.Vector) {
		spare := value.SpareBits(to)
		for i, n := range in.Ints {
			out.Ints[i] = value.Wrap(n, spare)
		}
	})
}

func nonZero(from *types.Type) maker {
	switch from.Layout() {
	case types.Ints:
		return function.Unary(func(n int64) (bool, bool) { return n != 0, true })
	case types.Floats:
		return function.Unary(func(f float64) (bool, bool) { return f != 0, true })
	}
	return function.Unary(func(x wide.Int) (bool, bool) { return x != wide.Int{}, true })
}

// Saturate converts f to a bigint as Java does: towards zero, to the nearest end of
// the range if it is outside, and to 0 if it is NaN.
func Saturate(f float64) int64 {
	switch {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	case math.IsNaN(f):
		return 0
	}
	return int64(f)
}

func fromFloating(from, to *types.Type) maker {
	switch to.Kind {
	case types.KindDouble:
		return same
	case types.KindFloat:
		return function.Unary(func(f float64) (float64, bool) { return float64(float32(f)), true })
	case types.KindDecimal:
		return function.Stateless(function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			x, ok := value.DecimalOf(args[0].Floats[i], value.FloatBits(from), to)
			decimal.Set(out, i, x, ok)
			return nil
		}))
	}
	least, most := int64(math.MinInt32), int64(math.MaxInt32)
	if to.Kind == types.KindBigInt {
		least, most = math.MinInt64, math.MaxInt64
	}
	return loop(func(in, out *vector.Vector) {
		spare := value.SpareBits(to)
		for i, f := range in.Floats {
			out.Ints[i] = value.Wrap(min(max(Saturate(f), least), most), spare)
		}
	})
}

// toFloating casts from an integer or decimal.
func toFloating(from, to *types.Type) maker {
	switch {
	case from.IsInteger() && to.Kind == types.KindFloat:
		return function.Unary(func(n int64) (float64, bool) { return float64(float32(n)), true })
	case from.IsInteger():
		return loop(func(in, out *vector.Vector) {
			results := out.Floats[:len(in.Ints)]
			for i, n := range in.Ints {
				results[i] = float64(n)
			}
		})
	case from.Layout() == types.Ints && to.Kind == types.KindDouble:
		return loop(narrowToDouble)
	}
	return loop(func(in, out *vector.Vector) {
		for i := range out.Floats {
			if !out.IsNull(i) {
				out.Floats[i] = decimal.ToFloat(decimal.At(in, i), from.Scale, value.FloatBits(to))
			}
		}
	})
}

func narrowToDouble(in, out *vector.Vector) {
	unit, results := math.Pow10(in.Type.Scale), out.Floats[:len(in.Ints)]
	for i, n := range in.Ints {
		results[i] = float64(n) / unit
		if uint64(n+decimal.MaxExactInteger) > 2*decimal.MaxExactInteger {
			results[i] = decimal.ToFloat(wide.FromInt64(n), in.Type.Scale, 64)
		}
	}
}

// toDecimal casts from an integer or decimal.
func toDecimal(from, to *types.Type) maker {
	added := to.Scale - from.Scale
	lossless := added >= 0 && decimal.WholeDigits(decimal.TypeFor(from)) <= decimal.WholeDigits(to)
	switch {
	case lossless && to.Layout() == types.Ints:
		return loop(func(in, out *vector.Vector) {
			factor, results := decimal.NarrowPow10(added), out.Ints[:len(in.Ints)]
			for i, n := range in.Ints {
				results[i] = n * factor
			}
		})
	case lossless && from.Layout() == types.Ints:
		return loop(func(in, out *vector.Vector) {
			factor, results := decimal.Pow10(added), out.Wides[:len(in.Ints)]
			for i, n := range in.Ints {
				results[i] = wide.FromInt64(n).Mul(factor)
			}
		})
	case lossless:
		return loop(func(in, out *vector.Vector) {
			factor, results := decimal.Pow10(added), out.Wides[:len(in.Wides)]
			for i, x := range in.Wides {
				results[i] = x.Mul(factor)
			}
		})
	}
	return loop(func(in, out *vector.Vector) {
		for i := range out.Len {
			x, ok := decimal.Convert(decimal.At(in, i), from.Scale, to)
			decimal.Set(out, i, x, ok)
		}
	})
}

func decimalToInteger(in, out *vector.Vector) {
	spare := value.SpareBits(out.Type)
	for i := range out.Ints {
		x, _ := decimal.Rescale(decimal.At(in, i), in.Type.Scale, 0, decimal.Down)
		n := int64(x.Lo)
		if out.Ints[i] = n; !x.IsInt64() || value.Wrap(n, spare) != n {
			out.SetNull(i)
		}
	}
}
