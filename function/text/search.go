package text

import (
	"bytes"
	"strings"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var instr = &function.Function{
	Name: "instr", Class: function.GenericUDF + "GenericUDFInstr",
	Usage:    "instr(text, part)",
	Doc:      "Returns the position where the part first occurs, or 0.",
	Examples: []function.Example{{SQL: "instr('banana', 'na')", Want: "3"}},
	Scalar: function.Generic(function.Overload{
		Args: twoStrings, Result: types.Int,
		Kernel: function.Binary(func(text, part []byte) (int64, bool) { return position(text, part, 1), true }),
	}),
}

var locate = &function.Function{
	Name: "locate", Aliases: []string{"position"}, Class: function.GenericUDF + "GenericUDFLocate",
	Usage:    "locate(part, text[, start])",
	Doc:      "Returns the position where the part first occurs from start on, or 0.",
	Examples: []function.Example{{SQL: "locate('na', 'banana', 4)", Want: "5"}},
	Scalar: function.Counted(2, 3, func(call function.Call) (*function.Scalar, error) {
		args := function.Takes(types.String, types.String, types.Int)[:len(call.Args)]
		return &function.Scalar{Args: args, Result: types.Int, NewKernel: function.Stateless(function.EachRow(locateRow))}, call.Primitives()
	}),
}

func locateRow(args []*vector.Vector, i int, out *vector.Vector) error {
	switch {
	case args[0].IsNull(i) || args[1].IsNull(i):
		out.SetNull(i)
	case len(args) == 2:
		out.Ints[i] = position(args[1].BytesAt(i), args[0].BytesAt(i), 1)
	case args[2].IsNull(i):
		out.Ints[i] = 0
	default:
		out.Ints[i] = position(args[1].BytesAt(i), args[0].BytesAt(i), int(args[2].Ints[i]))
	}
	return nil
}

func position(text, part []byte, start int) int64 {
	if start < 1 {
		return 0
	}
	from := offsetOf(text, start-1)
	skipped := bytes.Index(text[from:], part)
	if skipped < 0 || from == len(text) && start > 1 {
		return 0
	}
	return int64(start + countRunes(text[from:from+skipped]))
}

var findInSet = &function.Function{
	Name: "find_in_set", Class: function.UDF + "UDFFindInSet",
	Usage:    "find_in_set(text, list)",
	Doc:      "Returns the place of the text in a list separated by commas, or 0.",
	Examples: []function.Example{{SQL: "find_in_set('b', 'a,b,c')", Want: "2"}},
	Scalar: function.Overloads(function.Overload{
		Args: twoStrings, Result: types.Int,
		Kernel: function.Binary(func(text, list string) (int64, bool) {
			for place, more := int64(1), true; more; place++ {
				var item string
				if item, list, more = strings.Cut(list, ","); item == text {
					return place, true
				}
			}
			return 0, true
		}),
	}),
}

var field = &function.Function{
	Name: "field", Class: function.GenericUDF + "GenericUDFField",
	Usage:    "field(value, candidate, ...)",
	Doc:      "Returns the place of the first candidate that equals the value and is of its type, or 0.",
	Examples: []function.Example{{SQL: "field('b', 'a', 'b')", Want: "2"}},
	Scalar: function.Counted(2, function.Unlimited, func(call function.Call) (*function.Scalar, error) {
		args := call.Types()
		var alike []int
		for i, t := range args {
			if t.Kind == types.KindDecimal {
				args[i] = types.Decimal(types.MaxPrecision, largestScale(call))
			}
			if i > 0 && t.Kind == args[0].Kind {
				alike = append(alike, i)
			}
		}
		kernel := function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			out.Ints[i] = 0
			for _, place := range alike {
				if !args[0].IsNull(i) && vector.Compare(args[0], i, args[place], i) == 0 {
					out.Ints[i] = int64(place)
					break
				}
			}
			return nil
		})
		return &function.Scalar{Args: args, Result: types.Int, NewKernel: function.Stateless(kernel)}, call.Primitives()
	}),
}

func largestScale(call function.Call) (scale int) {
	for _, arg := range call.Args {
		scale = max(scale, arg.Type.Scale)
	}
	return scale
}
