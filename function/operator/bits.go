package operator

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// widestInteger returns the widest type of the call's n arguments, which must be integers.
func widestInteger(call function.Call, n int) (*types.Type, error) {
	widest := types.Void
	for _, arg := range call.Args {
		if len(call.Args) != n || !function.Converts(arg.Type, types.BigInt) {
			return nil, call.NoMatch()
		}
		if arg.Type.Kind > widest.Kind {
			widest = arg.Type
		}
	}
	if widest.Kind == types.KindVoid {
		return types.BigInt, checkOperands(call, n)
	}
	return widest, nil
}

func bitwise(l loop) func(function.Call) (*function.Scalar, error) {
	return func(call function.Call) (*function.Scalar, error) {
		t, err := widestInteger(call, 2)
		if err != nil {
			return nil, err
		}
		return l.scalar([]*types.Type{t, t}, t), nil
	}
}

func andBits(a, b, out *vector.Vector) {
	for i, n := range a.Ints {
		out.Ints[i] = n & b.Ints[i]
	}
}

func orBits(a, b, out *vector.Vector) {
	for i, n := range a.Ints {
		out.Ints[i] = n | b.Ints[i]
	}
}

func xorBits(a, b, out *vector.Vector) {
	for i, n := range a.Ints {
		out.Ints[i] = n ^ b.Ints[i]
	}
}

func bindComplement(call function.Call) (*function.Scalar, error) {
	t, err := widestInteger(call, 1)
	if err != nil {
		return nil, err
	}
	return loop(func(a, _, out *vector.Vector) {
		for i, n := range a.Ints {
			out.Ints[i] = ^n
		}
	}).scalar([]*types.Type{t}, t), nil
}

func shift(ints func(a int32, bits int64) int32, bigInts func(a, bits int64) int64) func(function.Call) (*function.Scalar, error) {
	return function.Overloads(
		function.Overload{
			Args: function.Takes(types.Int, types.Int), Result: types.Int,
			Kernel: function.Binary(func(a, bits int64) (int64, bool) { return int64(ints(int32(a), bits&31)), true }),
		},
		function.Overload{
			Args: function.Takes(types.BigInt, types.Int), Result: types.BigInt,
			Kernel: function.Binary(func(a, bits int64) (int64, bool) { return bigInts(a, bits&63), true }),
		})
}
