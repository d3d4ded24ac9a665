package collection

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

var arrayDistinct = &function.Function{
	Name: "array_distinct", Class: function.GenericUDF + "GenericUDFArrayDistinct",
	Usage:    "array_distinct(array)",
	Doc:      "Keeps the first occurrence of each element.",
	Examples: []function.Example{{SQL: "array_distinct(array(2, 1, 2))", Want: "[2,1]"}},
	Scalar:   setOperation(1, func(_, _ bool) bool { return true }),
}

var arrayUnion = &function.Function{
	Name: "array_union", Class: function.GenericUDF + "GenericUDFArrayUnion",
	Usage:    "array_union(a, b)",
	Doc:      "Lists the elements of either array, once each.",
	Examples: []function.Example{{SQL: "array_union(array(1, 2), array(2, 3))", Want: "[1,2,3]"}},
	Scalar:   setOperation(2, func(_, _ bool) bool { return true }),
}

var arrayIntersect = &function.Function{
	Name: "array_intersect", Class: function.GenericUDF + "GenericUDFArrayIntersect",
	Usage:    "array_intersect(a, b)",
	Doc:      "Lists the elements of a that are also in b, once each.",
	Examples: []function.Example{{SQL: "array_intersect(array(1, 2), array(2, 3))", Want: "[2]"}},
	Scalar:   setOperation(2, func(inFirst, inSecond bool) bool { return inFirst && inSecond }),
}

var arrayExcept = &function.Function{
	Name: "array_except", Class: function.GenericUDF + "GenericUDFArrayExcept",
	Usage:    "array_except(a, b)",
	Doc:      "Lists the elements of a that are not in b, once each.",
	Examples: []function.Example{{SQL: "array_except(array(1, 2), array(2, 3))", Want: "[1]"}},
	Scalar:   setOperation(2, func(_, inSecond bool) bool { return !inSecond }),
}

// setOperation binds a function that lists the distinct elements of its arrays for which keep is true.
func setOperation(arrays int, keep func(inFirst, inSecond bool) bool) func(function.Call) (*function.Scalar, error) {
	return onArray(arrays, arrays, func(call function.Call, first *types.Type) (*function.Scalar, error) {
		array, ok := cast.ForUnion(first, call.Args[arrays-1].Type)
		if !ok {
			return nil, call.TypeError(1, first.String())
		}
		return &function.Scalar{
			Args: function.Takes(array, array)[:arrays], Result: array, Strict: true,
			NewKernel: func() function.Kernel {
				return function.EachRow((&setBuilder{keep: keep, both: vector.New(array.Children[0], 0)}).row)
			},
		}, nil
	})
}

type setBuilder struct {
	duplicates
	keep     func(inFirst, inSecond bool) bool
	both     *vector.Vector // the elements of one row's arrays
	inSecond []bool
}

func (b *setBuilder) row(args []*vector.Vector, i int, out *vector.Vector) error {
	b.both.Reset(0)
	for _, arg := range args {
		b.both.AppendRange(arg.Children[0], int(arg.Spans[i].Start), int(arg.Spans[i].End()))
	}
	firsts, firstLength := b.find(b.both, vector.SpanOf(0, b.both.Len)), int(args[0].Spans[i].Len)
	b.inSecond = vector.Extended(b.inSecond[:0], len(firsts))
	for _, first := range firsts[firstLength:] {
		b.inSecond[first] = true
	}
	elements := out.Children[0]
	start := elements.Len
	for row, first := range firsts {
		if int(first) == row && b.keep(row < firstLength, b.inSecond[row]) {
			elements.AppendRow(b.both, row)
		}
	}
	out.Spans[i] = vector.SpanOf(start, elements.Len)
	return nil
}
