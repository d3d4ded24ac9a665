package operator

import (
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

// signedType returns the type of the call's one argument once it has a sign before it.
func signedType(call function.Call) (*types.Type, error) {
	if err := checkOperands(call, 1); err != nil {
		return nil, err
	}
	switch t := call.Args[0].Type; {
	case t.IsText():
		return types.Double, nil
	case t.IsNumeric() || t.IsInterval() || t.Kind == types.KindVoid:
		return t, nil
	}
	return nil, call.TypeError(0, "a number or an interval")
}

func bindPositive(call function.Call) (*function.Scalar, error) {
	if _, err := signedType(call); err != nil {
		return nil, err
	}
	return cast.Bind(call.Args[0].Type, call.Args[0].Type, call.Context)
}

func bindNegative(call function.Call) (*function.Scalar, error) {
	t, err := signedType(call)
	if err != nil {
		return nil, err
	}
	return loop(negate).narrowed(t).scalar([]*types.Type{t}, t), nil
}

func negate(a, _, out *vector.Vector) {
	switch {
	case out.Type.Layout() == types.Ints:
		for i, n := range a.Ints {
			out.Ints[i] = -n
		}
	case out.Type.IsFloating():
		for i, f := range a.Floats {
			out.Floats[i] = -f
		}
	case out.Type.Kind == types.KindDayTime:
		for i, interval := range a.Wides {
			out.Wides[i] = value.Negate(interval)
		}
	case out.Type.Kind == types.KindDecimal:
		for i, x := range a.Wides {
			out.Wides[i] = x.Neg()
		}
	}
}
