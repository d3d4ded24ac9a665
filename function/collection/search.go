package collection

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

// withElement binds a function of an array and a value, once both have a common element type.
func withElement(bind func(array *types.Type) *function.Scalar) func(function.Call) (*function.Scalar, error) {
	return onArray(2, 2, func(call function.Call, array *types.Type) (*function.Scalar, error) {
		element, ok := cast.ForUnion(array.Children[0], call.Args[1].Type)
		if !ok {
			return nil, call.TypeError(1, array.Children[0].String())
		}
		scalar := bind(types.Array(element))
		scalar.Args = function.Takes(types.Array(element), element)
		return scalar, nil
	})
}

var arrayContains = &function.Function{
	Name: "array_contains", Class: function.GenericUDF + "GenericUDFArrayContains",
	Usage:    "array_contains(array, value)",
	Doc:      "Tests whether the array holds the value. The result is false if either is NULL.",
	Examples: []function.Example{{SQL: "array_contains(array(1, 2), 2)", Want: "true"}},
	Scalar: withElement(func(*types.Type) *function.Scalar {
		return &function.Scalar{Result: types.Boolean, NewKernel: function.Stateless(func(args []*vector.Vector, out *vector.Vector) error {
			for i := range out.Bools {
				out.Bools[i] = !args[0].IsNull(i) && !args[1].IsNull(i) && find(args[0], args[1], i) != noRow
			}
			return nil
		})}
	}),
}

var arrayPosition = &function.Function{
	Name: "array_position", Class: function.GenericUDF + "GenericUDFArrayPosition",
	Usage:    "array_position(array, value)",
	Doc:      "Returns the place, counted from 1, where the value first occurs, or 0.",
	Examples: []function.Example{{SQL: "array_position(array('a', 'b'), 'b')", Want: "2"}},
	Scalar: withElement(func(*types.Type) *function.Scalar {
		return &function.Scalar{Result: types.Int, Strict: true, NewKernel: function.Stateless(function.EachRow(
			func(args []*vector.Vector, i int, out *vector.Vector) error {
				out.Ints[i] = int64(max(find(args[0], args[1], i)-int(args[0].Spans[i].Start)+1, 0))
				return nil
			}))}
	}),
}

var arrayMin = &function.Function{
	Name: "array_min", Class: function.GenericUDF + "GenericUDFArrayMin",
	Usage:    "array_min(array)",
	Doc:      "Returns the least element that is not NULL.",
	Examples: []function.Example{{SQL: "array_min(array(3, null, 1))", Want: "1"}},
	Scalar:   extreme(-1),
}

var arrayMax = &function.Function{
	Name: "array_max", Class: function.GenericUDF + "GenericUDFArrayMax",
	Usage:    "array_max(array)",
	Doc:      "Returns the greatest element that is not NULL.",
	Examples: []function.Example{{SQL: "array_max(array(3, null, 1))", Want: "3"}},
	Scalar:   extreme(1),
}

func extreme(direction int) func(function.Call) (*function.Scalar, error) {
	pick := func(args []*vector.Vector, i int) int {
		elements, span, best := args[0].Children[0], args[0].Spans[i], noRow
		for row := int(span.Start); row < int(span.End()); row++ {
			if !elements.IsNull(row) && (best == noRow || direction*vector.Compare(elements, row, elements, best) > 0) {
				best = row
			}
		}
		return best
	}
	return onArray(1, 1, func(_ function.Call, array *types.Type) (*function.Scalar, error) {
		return &function.Scalar{Result: array.Children[0], Strict: true, NewKernel: pickOne(pick)}, nil
	})
}

var arrayJoin = &function.Function{
	Name: "array_join", Class: function.GenericUDF + "GenericUDFArrayJoin",
	Usage:    "array_join(array, separator[, for_null])",
	Doc:      "Joins the elements as text. Those that are NULL are left out, unless a text for them is given.",
	Examples: []function.Example{{SQL: "array_join(array(1, null, 3), '-', '?')", Want: "1-?-3"}},
	Scalar: onArray(2, 3, func(call function.Call, array *types.Type) (*function.Scalar, error) {
		if array.Children[0].IsComplex() {
			return nil, call.TypeError(0, "an array of a primitive type")
		}
		return &function.Scalar{
			Args:   function.Takes(types.Array(types.String), types.String, types.String)[:len(call.Args)],
			Result: types.String, Strict: true, NewKernel: function.Stateless(function.EachRow(joinElements)),
		}, nil
	}),
}

func joinElements(args []*vector.Vector, i int, out *vector.Vector) error {
	elements, span, grown := args[0].Children[0], args[0].Spans[i], out.Bytes
	var separator []byte
	for row := int(span.Start); row < int(span.End()); row++ {
		text := elements.BytesAt(row)
		if elements.IsNull(row) {
			if len(args) < 3 {
				continue
			}
			text = args[2].BytesAt(i)
		}
		grown, separator = append(append(grown, separator...), text...), args[1].BytesAt(i)
		if err := function.CheckRoom("array_join", out, len(grown)-len(out.Bytes)); err != nil {
			return err
		}
	}
	out.SetAppended(i, grown)
	return nil
}
