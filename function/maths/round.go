package maths

import (
	"bytes"
	"math"
	"strconv"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/function"
	"hs2d/function/cast"
)

var rounding = []*function.Function{
	{
		Name: "round", Class: function.GenericUDF + "GenericUDFRound", Usage: "round(x[, places])",
		Doc:      "Rounds x to so many places after the point, 0 by default, with halves going away from zero. Negative places round to tens, hundreds and so on.",
		Examples: []function.Example{{SQL: "round(2.675D, 2)", Want: "2.68"}, {SQL: "round(1250, -2)", Want: "1300"}},
		Scalar:   func(call function.Call) (*function.Scalar, error) { return bindRound(call, decimal.HalfUp) },
	},
	{
		Name: "bround", Class: function.GenericUDF + "GenericUDFBRound", Usage: "bround(x[, places])",
		Doc:      "Rounds as round does, but with halves going to the even neighbour.",
		Examples: example("bround(2.5), bround(3.5)", "2\t4"),
		Scalar:   func(call function.Call) (*function.Scalar, error) { return bindRound(call, decimal.HalfEven) },
	},
	{
		Name: "floor", Class: function.GenericUDF + "GenericUDFFloor", Usage: "floor(x)",
		Doc:      "Returns the greatest whole number that is not above x: a decimal for a decimal, and otherwise a bigint.",
		Examples: example("floor(-1.5)", "-2"),
		Scalar:   toWhole(decimal.Floor, math.Floor),
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Class: function.GenericUDF + "GenericUDFCeil", Usage: "ceil(x)",
		Doc:      "Returns the least whole number that is not below x: a decimal for a decimal, and otherwise a bigint.",
		Examples: example("ceil(1.2D)", "2"),
		Scalar:   toWhole(decimal.Ceiling, math.Ceil),
	},
}

// BindTrunc binds trunc(number[, places]), which rounds towards zero.
func BindTrunc(call function.Call) (*function.Scalar, error) {
	scalar, err := bindRound(call, decimal.Down)
	if err == nil && scalar.Result.Kind == types.KindDecimal {
		scalar.Result = decimal.Default
	}
	return scalar, err
}

// numberType returns the type of argument i as a number, text and NULL being doubles.
func numberType(call function.Call, i int) (*types.Type, error) {
	switch t := call.Args[i].Type; {
	case t.IsNumeric():
		return t, nil
	case function.Converts(t, types.Double):
		return types.Double, nil
	}
	return nil, call.TypeError(i, "a number")
}

func bindRound(call function.Call, mode decimal.Rounding) (*function.Scalar, error) {
	if err := call.Arity(1, 2); err != nil {
		return nil, err
	}
	t, err := numberType(call, 0)
	if err != nil {
		return nil, err
	}
	if call.Args[0].Type.Kind == types.KindVoid {
		t = types.Void
	}
	scalar := &function.Scalar{Args: []*types.Type{t}, Result: t, Strict: true, NewKernel: function.Stateless(roundKernel(mode))}
	places, constant := int64(0), true
	if len(call.Args) == 2 {
		if !function.Converts(call.Args[1].Type, types.BigInt) {
			return nil, call.TypeError(1, "an integer")
		}
		scalar.Args = append(scalar.Args, types.BigInt)
		places, constant = call.Args[1].Int()
	}
	if t.Kind == types.KindDecimal {
		scalar.Result = decimal.Bounded(decimal.WholeDigits(t)+1, t.Scale, t.Scale)
		if constant {
			scalar.Result = roundedType(t, clampPlaces(places))
		}
	}
	return scalar, nil
}

// clampPlaces keeps places to a range that is wider than any double needs.
func clampPlaces(places int64) int { return int(min(max(places, -400), 400)) }

func roundedType(t *types.Type, places int) *types.Type {
	whole := decimal.WholeDigits(t)
	if places < t.Scale {
		whole++ // 9.9 may become 10
	}
	scale := min(max(places, 0), types.MaxPrecision)
	return decimal.Bounded(whole, scale, scale)
}

func roundKernel(mode decimal.Rounding) function.Kernel {
	return function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
		in, places := args[0], 0
		if len(args) == 2 {
			places = clampPlaces(args[1].Ints[i])
		}
		switch in.Type.Kind {
		case types.KindDouble:
			out.Floats[i] = roundFloat(in.Floats[i], places, mode)
		case types.KindFloat:
			out.Floats[i] = float64(float32(roundFloat(in.Floats[i], places, mode)))
		default:
			places = min(places, in.Type.Scale)
			x, _ := decimal.Rescale(decimal.At(in, i), in.Type.Scale, places, mode) // it only shrinks
			x, ok := decimal.Rescale(x, places, out.Type.Scale, mode)
			if in.Type.IsInteger() {
				out.Ints[i] = value.Wrap(int64(x.Lo), value.SpareBits(in.Type))
			} else {
				decimal.Set(out, i, x, ok && decimal.Fits(x, out.Type.Precision))
			}
		}
		return nil
	})
}

// roundFloat rounds the digits that f prints as. It never gives a negative zero.
func roundFloat(f float64, places int, mode decimal.Rounding) float64 {
	if mode != decimal.Down && places >= 0 && places <= decimal.MaxExactPower {
		if n, ok := decimal.Nearest(f, places); ok {
			return float64(n) / math.Pow10(places)
		}
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	var buffer [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), []byte("e"))
	digits, scale, _ := decimal.ScanPlain(mantissa)
	exponent, _ := value.ParseInt(power)
	scale -= int(exponent)
	places = min(places, scale)
	x, _ := decimal.Rescale(wide.FromInt64(digits), scale, places, mode)
	text := append(strconv.AppendInt(buffer[:0], int64(x.Lo), 10), 'e')
	f, _ = value.ParseFloat(strconv.AppendInt(text, int64(-places), 10), 64)
	return f
}

func toWhole(mode decimal.Rounding, round func(float64) float64) func(function.Call) (*function.Scalar, error) {
	return func(call function.Call) (*function.Scalar, error) {
		if len(call.Args) != 1 {
			return nil, call.NoMatch()
		}
		t, err := numberType(call, 0)
		switch {
		case err != nil:
			return nil, err
		case t.IsInteger():
			return cast.Bind(t, types.BigInt, call.Context)
		case t.Kind == types.KindDecimal:
			result := decimal.Bounded(decimal.WholeDigits(t)+1, 0, 0)
			return &function.Scalar{Result: result, Strict: true, NewKernel: function.Stateless(roundKernel(mode))}, nil
		}
		return &function.Scalar{
			Args: function.Takes(types.Double), Result: types.BigInt, Strict: true,
			NewKernel: function.Unary(func(f float64) (int64, bool) { return cast.Saturate(round(f)), true }),
		}, nil
	}
}
