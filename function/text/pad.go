package text

import (
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var lpad = &function.Function{
	Name: "lpad", Class: function.GenericUDF + "GenericUDFLpad",
	Usage:    "lpad(text, length, padding)",
	Doc:      "Brings the text to a length by cutting its end or by repeating the padding before it.",
	Examples: []function.Example{{SQL: "lpad(7, 3, '0')", Want: "007"}},
	Scalar:   padding("lpad", true),
}

var rpad = &function.Function{
	Name: "rpad", Class: function.GenericUDF + "GenericUDFRpad",
	Usage:    "rpad(text, length, padding)",
	Doc:      "Brings the text to a length by cutting its end or by repeating the padding after it.",
	Examples: []function.Example{{SQL: "rpad('ab', 5, '.-')", Want: "ab.-."}},
	Scalar:   padding("rpad", false),
}

func padding(name string, before bool) func(function.Call) (*function.Scalar, error) {
	row := func(args []*vector.Vector, i int, out *vector.Vector) error {
		text, length, pad := args[0].BytesAt(i), int(args[1].Ints[i]), args[2].BytesAt(i)
		missing, padLength := length-countRunes(text), countRunes(pad)
		switch {
		case length < 0 || padLength == 0:
			out.SetNull(i)
			return nil
		case missing <= 0:
			out.SetBytes(i, text[:offsetOf(text, length)])
			return nil
		}
		size := missing/padLength*len(pad) + offsetOf(pad, missing%padLength)
		if err := function.CheckRoom(name, out, len(text)+size); err != nil {
			return err
		}
		if before {
			out.SetAppended(i, append(appendCycled(out.Bytes, pad, size), text...))
		} else {
			out.SetAppended(i, appendCycled(append(out.Bytes, text...), pad, size))
		}
		return nil
	}
	bind := function.Generic(function.Overload{
		Args: function.Takes(types.String, types.Int, types.String), Result: types.String, Kernel: function.Stateless(function.EachRow(row)),
	})
	return func(call function.Call) (*function.Scalar, error) {
		if len(call.Args) != 3 {
			return nil, call.NoMatch()
		}
		return bind(call)
	}
}

// appendCycled appends the first size bytes of unit repeated without end.
func appendCycled(dst, unit []byte, size int) []byte {
	start := len(dst)
	dst = slices.Grow(dst, size)[:start+size]
	for filled := start + copy(dst[start:], unit); filled < len(dst); {
		filled += copy(dst[filled:], dst[start:filled])
	}
	return dst
}

var repeat = &function.Function{
	Name: "repeat", Class: function.UDF + "UDFRepeat",
	Usage:    "repeat(text, n)",
	Doc:      "Repeats the text n times.",
	Examples: []function.Example{{SQL: "repeat('ab', 3)", Want: "ababab"}},
	Scalar: function.Overloads(function.Overload{
		Args: function.Takes(types.String, types.Int), Result: types.String,
		Kernel: function.Stateless(function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			return setRepeated("repeat", out, i, args[0].BytesAt(i), args[1].Ints[i])
		})),
	}),
}

var space = &function.Function{
	Name: "space", Class: function.UDF + "UDFSpace",
	Usage:    "space(n)",
	Doc:      "Returns n spaces.",
	Examples: []function.Example{{SQL: "concat('[', space(2), ']')", Want: "[  ]"}},
	Scalar: function.Overloads(function.Overload{
		Args: function.Takes(types.Int), Result: types.String,
		Kernel: function.Stateless(function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
			return setRepeated("space", out, i, []byte{' '}, args[0].Ints[i])
		})),
	}),
}

func setRepeated(name string, out *vector.Vector, i int, unit []byte, times int64) error {
	size := len(unit) * int(max(times, 0))
	if err := function.CheckRoom(name, out, size); err != nil {
		return err
	}
	out.SetAppended(i, appendCycled(out.Bytes, unit, size))
	return nil
}
