package maths

import (
	"math"

	"hs2d/data/decimal"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

var widthBucket = &function.Function{
	Name: "width_bucket", Class: function.GenericUDF + "GenericUDFWidthBucket", Usage: "width_bucket(x, start, end, buckets)",
	Doc:      "Divides the range from start to end into equal buckets, and returns the number of the one that holds x, counting from 1. It is 0 before start, and buckets + 1 from end on.",
	Examples: example("width_bucket(0.3, 0, 1, 10), width_bucket(12, 10, 0, 5), width_bucket(7D, 0, 7, 2)", "4\t0\t3"),
	Scalar:   bindWidthBucket,
}

func bindWidthBucket(call function.Call) (*function.Scalar, error) {
	if err := call.Arity(4, 4); err != nil {
		return nil, err
	}
	common := types.Void
	for i := range 3 {
		t, err := numberType(call, i)
		if err != nil {
			return nil, err
		}
		common, _ = cast.ForComparison(common, t) // numbers always meet
	}
	if !function.Converts(call.Args[3].Type, types.BigInt) {
		return nil, call.TypeError(3, "an integer")
	}
	return &function.Scalar{
		Args: function.Takes(common, common, common, types.Int), Result: types.Int, Strict: true,
		NewKernel: function.Stateless(function.EachRow(findBucket)),
	}, nil
}

func findBucket(args []*vector.Vector, i int, out *vector.Vector) error {
	x, start, end, buckets := args[0], args[1], args[2], args[3].Ints[i]
	switch direction := vector.Compare(end, i, start, i); {
	case buckets <= 0 || buckets == math.MaxInt32 || direction == 0:
		return sqlerr.Execution.New("width_bucket needs a positive count of buckets, and a start that differs from its end")
	case vector.Compare(x, i, start, i) == -direction:
		out.Ints[i] = 0
	case vector.Compare(x, i, end, i) != -direction:
		out.Ints[i] = buckets + 1
	case x.Type.IsFloating():
		out.Ints[i] = 1 + cast.Saturate(float64(buckets)*(x.Floats[i]-start.Floats[i])/(end.Floats[i]-start.Floats[i]))
	default:
		from := decimal.At(start, i).Big()
		offset, width := decimal.At(x, i).Big(), decimal.At(end, i).Big()
		offset.Sub(offset, from).Mul(offset, decimal.At(args[3], i).Big())
		out.Ints[i] = 1 + offset.Quo(offset, width.Sub(width, from)).Int64()
	}
	return nil
}
