package collection

import (
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var arraySlice = &function.Function{
	Name: "array_slice", Class: function.GenericUDF + "GenericUDFArraySlice",
	Usage:    "array_slice(array, start, length)",
	Doc:      "Returns up to length elements from start, counted from 0. A negative start or length gives none.",
	Examples: []function.Example{{SQL: "array_slice(array(1, 2, 3, 4), 1, 2)", Want: "[2,3]"}},
	Scalar: onArray(3, 3, func(call function.Call, array *types.Type) (*function.Scalar, error) {
		for i := 1; i < 3; i++ {
			if !function.Converts(call.Args[i].Type, types.BigInt) {
				return nil, call.TypeError(i, "an integer")
			}
		}
		return &function.Scalar{
			Args: function.Takes(array, types.BigInt, types.BigInt), Result: array, Strict: true, NewKernel: function.Stateless(sliceArrays),
		}, nil
	}),
}

func sliceArrays(args []*vector.Vector, out *vector.Vector) error {
	out.BorrowChildren(args[0].Children...)
	for i, span := range args[0].Spans[:out.Len] {
		if start, length := args[1].Ints[i], args[2].Ints[i]; start >= 0 && start < int64(span.Len) && length > 0 {
			out.Spans[i] = vector.Span{Start: span.Start + uint32(start), Len: uint32(min(length, int64(span.Len)-start))}
		}
	}
	return nil
}

// dropping binds a function that leaves out the elements for which drop is true.
func dropping(array *types.Type, drop func(args []*vector.Vector, i, element int) bool) *function.Scalar {
	pick := func(rows []int32, args []*vector.Vector, i int) []int32 {
		first := len(rows)
		rows = allElements(rows, args, i)
		return rows[:first+len(slices.DeleteFunc(rows[first:], func(row int32) bool { return drop(args, i, int(row)) }))]
	}
	return &function.Scalar{Result: array, Strict: true, NewKernel: pickMany(stateless(pick))}
}

var arrayCompact = &function.Function{
	Name: "array_compact", Class: function.GenericUDF + "GenericUDFArrayCompact",
	Usage:    "array_compact(array)",
	Doc:      "Leaves out the elements that are NULL.",
	Examples: []function.Example{{SQL: "array_compact(array(1, null, 2))", Want: "[1,2]"}},
	Scalar: onArray(1, 1, func(_ function.Call, array *types.Type) (*function.Scalar, error) {
		return dropping(array, func(args []*vector.Vector, _, element int) bool { return args[0].Children[0].IsNull(element) }), nil
	}),
}

var arrayRemove = &function.Function{
	Name: "array_remove", Class: function.GenericUDF + "GenericUDFArrayRemove",
	Usage:    "array_remove(array, value)",
	Doc:      "Leaves out the elements that equal the value.",
	Examples: []function.Example{{SQL: "array_remove(array(1, 2, 1), 1)", Want: "[2]"}},
	Scalar: withElement(func(array *types.Type) *function.Scalar {
		return dropping(array, func(args []*vector.Vector, i, element int) bool {
			return vector.Compare(args[0].Children[0], element, args[1], i) == 0
		})
	}),
}

var arrayAppend = &function.Function{
	Name: "array_append", Class: function.GenericUDF + "GenericUDFArrayAppend",
	Usage:    "array_append(array, value)",
	Doc:      "Adds the value, which may be NULL, to the end of the array.",
	Examples: []function.Example{{SQL: "array_append(array(1, 2), 3)", Want: "[1,2,3]"}},
	Scalar: withElement(func(array *types.Type) *function.Scalar {
		return &function.Scalar{Result: array, NewKernel: function.Stateless(function.EachRow(
			func(args []*vector.Vector, i int, out *vector.Vector) error {
				if out.Set(i, args[0], i); !out.IsNull(i) {
					out.Children[0].AppendRow(args[1], i)
					out.Spans[i].Len++
				}
				return nil
			}))}
	}),
}
