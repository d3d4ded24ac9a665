package maths

import (
	"cmp"
	"math"

	"hs2d/data/types"
	"hs2d/data/wide"
	"hs2d/function"
)

var signs = []*function.Function{
	{
		Name: "abs", Class: function.GenericUDF + "GenericUDFAbs", Usage: "abs(x)",
		Doc:      "Returns x without its sign. The least int or bigint, which has no opposite, stays as it is.",
		Examples: example("abs(-3), abs(-1.5)", "3\t1.5"),
		Scalar:   bindAbs,
	},
	{
		Name: "sign", Class: function.UDF + "UDFSign", Usage: "sign(x)",
		Doc:      "Returns -1, 0 or 1 as x is negative, zero or positive: an int for a decimal, and otherwise a double.",
		Examples: example("sign(-8), sign(0.5)", "-1.0\t1"),
		Scalar:   bindSign,
	},
}

func bindAbs(call function.Call) (*function.Scalar, error) {
	if err := call.Arity(1, 1); err != nil {
		return nil, err
	}
	t, newKernel := call.Args[0].Type, function.Unary(func(n int64) (int64, bool) { return max(n, -n), true })
	switch {
	case t.Kind == types.KindDecimal && t.Layout() == types.Wides:
		newKernel = function.Unary(func(x wide.Int) (wide.Int, bool) { return x.Abs(), true })
	case t.Kind == types.KindDecimal, t.Kind == types.KindBigInt:
	case t.IsInteger():
		t, newKernel = types.Int, function.Unary(func(n int64) (int64, bool) { return int64(int32(max(n, -n))), true })
	default:
		return ofDouble(math.Abs)(call)
	}
	return &function.Scalar{Result: t, Strict: true, NewKernel: newKernel}, nil
}

func bindSign(call function.Call) (*function.Scalar, error) {
	if len(call.Args) != 1 || call.Args[0].Type.Kind != types.KindDecimal {
		return ofDouble(func(f float64) float64 { return float64(-cmp.Compare(-f, 0)) })(call)
	}
	newKernel := function.Unary(func(n int64) (int64, bool) { return int64(cmp.Compare(n, 0)), true })
	if call.Args[0].Type.Layout() == types.Wides {
		newKernel = function.Unary(func(x wide.Int) (int64, bool) { return int64(x.Sign()), true })
	}
	return &function.Scalar{Result: types.Int, Strict: true, NewKernel: newKernel}, nil
}
