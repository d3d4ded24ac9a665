package operator

import (
	"math"

	"hs2d/conf"
	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// loop computes an operator for all rows. It may add NULLs to out.
type loop func(a, b, out *vector.Vector)

func (l loop) scalar(args []*types.Type, result *types.Type) *function.Scalar {
	kernel := func(args []*vector.Vector, out *vector.Vector) error {
		l(args[0], args[len(args)-1], out)
		return nil
	}
	return &function.Scalar{Args: args, Result: result, Strict: true, NewKernel: function.Stateless(kernel)}
}

// narrowed returns l for a result of type t, given l for bigint or double.
func (l loop) narrowed(t *types.Type) loop {
	switch t.Kind {
	case types.KindFloat:
		return func(a, b, out *vector.Vector) {
			l(a, b, out)
			for i, f := range out.Floats {
				out.Floats[i] = float64(float32(f))
			}
		}
	case types.KindTinyInt:
		return wrapped[int8](l)
	case types.KindSmallInt:
		return wrapped[int16](l)
	case types.KindInt:
		return wrapped[int32](l)
	}
	return l
}

func wrapped[T int8 | int16 | int32](l loop) loop {
	return func(a, b, out *vector.Vector) {
		l(a, b, out)
		results := out.Ints
		for i, n := range results {
			results[i] = int64(T(n))
		}
	}
}

// arithmetic is a binary operator, as it works on each family of types.
type arithmetic struct {
	ints   loop // if nil, integers and floats are taken as doubles
	floats loop
	// decimals gives the loop for operands of the types a and b, which may be integers.
	decimals    func(a, b, result *types.Type) loop
	decimalType func(a, b *types.Type) *types.Type
	temporal    func(a, b *types.Type, ctx *function.Context) *function.Scalar
}

var (
	plus = &arithmetic{
		ints:     func(a, b, out *vector.Vector) { add(a.Ints, b.Ints, out.Ints) },
		floats:   func(a, b, out *vector.Vector) { add(a.Floats, b.Floats, out.Floats) },
		decimals: addDecimals(1, decimal.Add), decimalType: decimal.SumType, temporal: addTimes,
	}
	minus = &arithmetic{
		ints:     func(a, b, out *vector.Vector) { subtract(a.Ints, b.Ints, out.Ints) },
		floats:   func(a, b, out *vector.Vector) { subtract(a.Floats, b.Floats, out.Floats) },
		decimals: addDecimals(-1, decimal.Subtract), decimalType: decimal.SumType, temporal: subtractTimes,
	}
	times = &arithmetic{
		ints:     multiplyInts,
		floats:   func(a, b, out *vector.Vector) { multiply(a.Floats, b.Floats, out.Floats) },
		decimals: multiplyDecimals, decimalType: decimal.ProductType,
	}
	over = &arithmetic{
		floats:   divideFloats,
		decimals: always(decimal.Divide), decimalType: decimal.QuotientType,
	}
	remainder = &arithmetic{
		ints:     remainderInts,
		floats:   byFloat(math.Mod),
		decimals: always(decimal.Remainder), decimalType: decimal.RemainderType,
	}
	modulus = &arithmetic{
		ints:     modulusInts,
		floats:   byFloat(func(a, b float64) float64 { return math.Mod(math.Mod(a, b)+b, b) }),
		decimals: always(modulusDecimal), decimalType: decimal.CommonType,
	}
)

func (op *arithmetic) bind(call function.Call) (*function.Scalar, error) {
	if err := checkOperands(call, 2); err != nil {
		return nil, err
	}
	a, b := call.Args[0].Type, call.Args[1].Type
	t := numericType(a, b)
	switch {
	case t == nil:
		if op.temporal != nil {
			if scalar := op.temporal(a, b, call.Context); scalar != nil {
				return scalar, nil
			}
		}
		return nil, call.NoMatch()
	case t.Kind == types.KindDecimal, t.IsInteger() && op.ints == nil && conf.Compatibility.Get(call.Context.Settings) == "latest":
		t = op.decimalType(asDecimal(call.Args[0]), asDecimal(call.Args[1]))
		return op.decimals(a, b, t).scalar(nil, t), nil
	case op.ints == nil:
		t = types.Double
	case t.IsInteger():
		return op.ints.narrowed(t).scalar(nil, t), nil
	}
	return op.floats.narrowed(t).scalar([]*types.Type{t, t}, t), nil
}

func checkOperands(call function.Call, n int) error {
	if len(call.Args) != n {
		return call.NoMatch()
	}
	return call.Primitives()
}

// numericType returns the wider of two types, text and NULL counting as double, or nil
// if one is no number.
func numericType(a, b *types.Type) *types.Type {
	switch {
	case !function.Converts(a, types.Double) || !function.Converts(b, types.Double):
		return nil
	case !a.IsNumeric() || !b.IsNumeric():
		return types.Double
	case a.Kind < b.Kind:
		return b
	}
	return a
}

func add[T int64 | float64](a, b, out []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] + b[i]
	}
}

func subtract[T int64 | float64](a, b, out []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] - b[i]
	}
}

func multiply[T int64 | float64](a, b, out []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

func multiplyInts(a, b, out *vector.Vector) { multiply(a.Ints, b.Ints, out.Ints) }

func divideFloats(a, b, out *vector.Vector) {
	x, y, results := a.Floats[:out.Len], b.Floats[:out.Len], out.Floats[:out.Len]
	for i, divisor := range y {
		if results[i] = x[i] / divisor; divisor == 0 {
			out.SetNull(i)
		}
	}
}

func remainderInts(a, b, out *vector.Vector) {
	x, y, results := a.Ints[:out.Len], b.Ints[:out.Len], out.Ints[:out.Len]
	for i, divisor := range y {
		switch n := x[i]; {
		case divisor == 0:
			out.SetNull(i)
		case uint64(n|divisor)>>32 == 0: // several times quicker on many processors
			results[i] = int64(uint32(n) % uint32(divisor))
		default:
			results[i] = n % divisor
		}
	}
}

func modulusInts(a, b, out *vector.Vector) {
	remainderInts(a, b, out)
	for i, rest := range out.Ints {
		if rest != 0 && rest^b.Ints[i] < 0 {
			out.Ints[i] += b.Ints[i]
		}
	}
}

func byFloat(f func(a, b float64) float64) loop {
	return func(a, b, out *vector.Vector) {
		for i, divisor := range b.Floats {
			if out.Floats[i] = f(a.Floats[i], divisor); divisor == 0 {
				out.SetNull(i)
			}
		}
	}
}

var bindDiv = function.Overloads(function.Overload{
	Args: function.Takes(types.BigInt, types.BigInt), Result: types.BigInt,
	Kernel: function.Binary(func(a, b int64) (int64, bool) {
		if b == 0 {
			return 0, false
		}
		return a / b, true
	}),
})
