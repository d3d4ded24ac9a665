package text

import (
	"slices"
	"strconv"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var concat = &function.Function{
	Name: "concat", Class: function.GenericUDF + "GenericUDFConcat",
	Usage:    "concat(text, ...)",
	Doc:      "Joins strings, or binary values. The result is NULL if any part is. `a || b` means the same.",
	Examples: []function.Example{{SQL: "concat('row', '-', 7)", Want: "row-7"}},
	Scalar: func(call function.Call) (*function.Scalar, error) {
		args := call.Types()
		for i, t := range args {
			if t.IsComplex() {
				return nil, call.NoMatch()
			}
			if t.Layout() != types.Strings && t.Kind != types.KindBoolean {
				args[i] = types.String
			}
		}
		return &function.Scalar{Args: args, Result: concatType(args), Strict: true, NewKernel: newConcatenator}, nil
	},
}

// newConcatenator spells booleans itself: Hive's concat gives true where its casts give TRUE.
func newConcatenator() function.Kernel {
	var texts []*vector.Vector
	var words []vector.Vector
	return func(args []*vector.Vector, out *vector.Vector) error {
		texts = append(texts[:0], args...)
		for a, arg := range args {
			if arg.Type.Kind != types.KindBoolean {
				continue
			}
			words = vector.Sized(words, len(args))
			texts[a], words[a].Type = &words[a], types.String
			texts[a].Reset(out.Len)
			for i, truth := range arg.Bools[:out.Len] {
				texts[a].SetString(i, strconv.FormatBool(truth))
			}
		}
		return concatenate(texts, out)
	}
}

func concatType(args []*types.Type) *types.Type {
	count, total := map[types.Kind]int{}, 0
	for _, t := range args {
		count[t.Kind]++
		total += t.Length
	}
	switch {
	case len(args) == 0:
	case count[types.KindBinary] == len(args):
		return types.Binary
	case count[types.KindChar] == len(args):
		if total <= types.MaxCharLength {
			return types.Char(total)
		}
	case count[types.KindChar]+count[types.KindVarchar] == len(args) && total <= types.MaxVarcharLength:
		return types.Varchar(total)
	}
	return types.String
}

// concatenate lays the rows out first, and then copies one argument at a time.
func concatenate(args []*vector.Vector, out *vector.Vector) error {
	total, longest := 0, 0
	for i := range out.Spans {
		size := 0
		for _, arg := range args {
			size += int(arg.Spans[i].Len)
		}
		out.Spans[i].Start = uint32(total)
		total, longest = total+size, max(longest, size)
	}
	if longest > function.MaxValueBytes || total > function.MaxBatchBytes {
		return function.TooLarge("concat", longest)
	}
	out.Bytes = vector.Sized(out.Bytes, total)
	for _, arg := range args {
		for i, part := range arg.Spans[:out.Len] {
			span := &out.Spans[i]
			if part.Len == 1 {
				out.Bytes[span.End()] = arg.Bytes[part.Start]
			} else {
				copy(out.Bytes[span.End():], arg.Bytes[part.Start:part.End()])
			}
			span.Len += part.Len
		}
	}
	return nil
}

var concatWS = &function.Function{
	Name: "concat_ws", Class: function.GenericUDF + "GenericUDFConcatWS",
	Usage:    "concat_ws(separator, text | array, ...)",
	Doc:      "Joins strings and arrays of strings with a separator, leaving out those that are NULL.",
	Examples: []function.Example{{SQL: "concat_ws('.', 'www', array('example', 'org'), null)", Want: "www.example.org"}},
	Scalar: function.Counted(2, function.Unlimited, func(call function.Call) (*function.Scalar, error) {
		args := call.Types()
		for i, t := range args {
			args[i] = types.String
			if t.Kind == types.KindArray && i > 0 {
				t, args[i] = t.Children[0], types.Array(types.String)
			}
			if !t.IsText() && t.Kind != types.KindVoid {
				return nil, call.TypeError(i, "a string or an array of strings")
			}
		}
		return &function.Scalar{Args: args, Result: types.String, NewKernel: function.Stateless(function.EachRow(joinRow))}, nil
	}),
}

func joinRow(args []*vector.Vector, i int, out *vector.Vector) error {
	if args[0].IsNull(i) {
		out.SetNull(i)
		return nil
	}
	separator, grown, first := args[0].BytesAt(i), out.Bytes, true
	for _, arg := range args[1:] {
		if arg.IsNull(i) {
			continue
		}
		// An empty array counts as one empty string.
		if !first {
			grown = append(grown, separator...)
		}
		parts, from, to := arg, i, i+1
		if arg.Type.Kind == types.KindArray {
			parts, from, to = arg.Children[0], int(arg.Spans[i].Start), int(arg.Spans[i].End())
		}
		var between []byte
		for j := from; j < to && len(grown)-len(out.Bytes) <= function.MaxValueBytes; j++ {
			if !parts.IsNull(j) {
				grown, between = append(append(grown, between...), parts.BytesAt(j)...), separator
			}
		}
		if err := function.CheckRoom("concat_ws", out, len(grown)-len(out.Bytes)); err != nil {
			return err
		}
		first = false
	}
	out.SetAppended(i, grown)
	return nil
}

var elt = &function.Function{
	Name: "elt", Class: function.GenericUDF + "GenericUDFElt",
	Usage:    "elt(n, text, ...)",
	Doc:      "Returns the nth of the strings that follow, or NULL if there is none.",
	Examples: []function.Example{{SQL: "elt(2, 'low', 'high')", Want: "high"}},
	Scalar: function.Counted(2, function.Unlimited, func(call function.Call) (*function.Scalar, error) {
		args := slices.Repeat(oneString, len(call.Args))
		args[0] = types.Int
		return &function.Scalar{Args: args, Result: types.String, NewKernel: function.Stateless(function.EachRow(pickRow))}, call.Primitives()
	}),
}

func pickRow(args []*vector.Vector, i int, out *vector.Vector) error {
	if n := args[0].Ints[i]; args[0].IsNull(i) || n < 1 || n >= int64(len(args)) {
		out.SetNull(i)
	} else {
		out.Set(i, args[n], i)
	}
	return nil
}
