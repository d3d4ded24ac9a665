package operator

import (
	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
)

// A result type of fewer than 38 digits has room for any result, so its loops neither
// round nor check. At 38 the same loops still serve a batch whose operands all fit 64
// bits, as money does; they report whether it was so, and any other batch is done again
// row by row.

// asDecimal returns the type that an operand counts as. A constant integer has only its own digits.
func asDecimal(arg function.Arg) *types.Type {
	if n, ok := arg.Int(); ok {
		return types.Decimal(decimal.Digits(wide.FromInt64(n)), 0)
	}
	return decimal.TypeFor(arg.Type)
}

func rowByRow(operation decimal.Operation) loop {
	return func(a, b, out *vector.Vector) {
		for i := range out.Len {
			if !out.IsNull(i) {
				x, ok := operation(decimal.At(a, i), a.Type.Scale, decimal.At(b, i), b.Type.Scale, out.Type)
				decimal.Set(out, i, x, ok)
			}
		}
	}
}

func always(operation decimal.Operation) func(a, b, result *types.Type) loop {
	return func(_, _, _ *types.Type) loop { return rowByRow(operation) }
}

// excess is zero if x fits 64 bits.
func excess(x wide.Int) int64 { return x.Hi ^ int64(x.Lo)>>63 }

func isNarrow(t *types.Type) bool { return t.Layout() == types.Ints }

// addDecimals adds b times sign, having brought both sides to the result's scale.
func addDecimals(sign int64, operation decimal.Operation) func(a, b, result *types.Type) loop {
	return func(left, right, result *types.Type) loop {
		checked := rowByRow(operation)
		if result.Scale < max(left.Scale, right.Scale) || result.Scale-min(left.Scale, right.Scale) > types.MaxNarrowPrecision {
			return checked
		}
		j, k := decimal.NarrowPow10(result.Scale-left.Scale), sign*decimal.NarrowPow10(result.Scale-right.Scale)
		return func(a, b, out *vector.Vector) {
			var large int64
			switch {
			case isNarrow(result):
				addNarrow(a.Ints, j, b.Ints, k, out.Ints)
			case isNarrow(left) && isNarrow(right):
				addWidening(a.Ints, j, b.Ints, k, out.Wides)
			case isNarrow(right):
				large = addMixed(a.Wides, j, b.Ints, k, out.Wides)
			case isNarrow(left):
				large = addMixed(b.Wides, k, a.Ints, j, out.Wides)
			default:
				large = addWide(a.Wides, j, b.Wides, k, out.Wides)
			}
			if large != 0 && result.Precision == types.MaxPrecision {
				checked(a, b, out)
			}
		}
	}
}

func addNarrow(a []int64, j int64, b []int64, k int64, out []int64) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i]*j + b[i]*k
	}
}

func addWidening(a []int64, j int64, b []int64, k int64, out []wide.Int) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = wide.Product(a[i], j).Add(wide.Product(b[i], k))
	}
}

func addMixed(a []wide.Int, j int64, b []int64, k int64, out []wide.Int) (large int64) {
	a, b = a[:len(out)], b[:len(out)]
	for i, x := range a {
		large |= excess(x)
		out[i] = x.Mul(wide.FromInt64(j)).Add(wide.Product(b[i], k))
	}
	return large
}

func addWide(a []wide.Int, j int64, b []wide.Int, k int64, out []wide.Int) (large int64) {
	a, b = a[:len(out)], b[:len(out)]
	switch {
	case j == 1 && k == 1:
		for i, x := range a {
			large |= excess(x) | excess(b[i])
			out[i] = x.Add(b[i])
		}
	case j == 1 && k == -1:
		for i, x := range a {
			large |= excess(x) | excess(b[i])
			out[i] = x.Sub(b[i])
		}
	default:
		for i, x := range a {
			large |= excess(x) | excess(b[i])
			out[i] = x.Mul(wide.FromInt64(j)).Add(b[i].Mul(wide.FromInt64(k)))
		}
	}
	return large
}

func multiplyDecimals(left, right, result *types.Type) loop {
	checked := rowByRow(decimal.Multiply)
	switch {
	case result.Scale < left.Scale+right.Scale:
		return checked
	case isNarrow(result):
		return multiplyInts
	}
	return func(a, b, out *vector.Vector) {
		var large int64
		switch {
		case isNarrow(left) && isNarrow(right):
			multiplyWidening(a.Ints, b.Ints, out.Wides)
		case isNarrow(right):
			large = multiplyMixed(a.Wides, b.Ints, out.Wides)
		case isNarrow(left):
			large = multiplyMixed(b.Wides, a.Ints, out.Wides)
		default:
			large = multiplyWide(a.Wides, b.Wides, out.Wides)
		}
		if large != 0 && result.Precision == types.MaxPrecision {
			checked(a, b, out)
		}
	}
}

func multiplyWidening(a, b []int64, out []wide.Int) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = wide.Product(a[i], b[i])
	}
}

func multiplyMixed(a []wide.Int, b []int64, out []wide.Int) (large int64) {
	a, b = a[:len(out)], b[:len(out)]
	for i, x := range a {
		large |= excess(x)
		out[i] = x.Mul(wide.FromInt64(b[i]))
	}
	return large
}

func multiplyWide(a, b, out []wide.Int) (large int64) {
	a, b = a[:len(out)], b[:len(out)]
	for i, x := range a {
		large |= excess(x) | excess(b[i])
		out[i] = x.Mul(b[i])
	}
	return large
}

func modulusDecimal(x wide.Int, xScale int, y wide.Int, yScale int, t *types.Type) (wide.Int, bool) {
	exact := types.Decimal(types.MaxPrecision, max(xScale, yScale))
	rest, ok := decimal.Remainder(x, xScale, y, yScale, exact)
	switch {
	case !ok:
		return rest, false
	case rest.Sign()*y.Sign() < 0:
		return decimal.Add(rest, exact.Scale, y, yScale, t)
	}
	return decimal.Convert(rest, exact.Scale, t)
}
