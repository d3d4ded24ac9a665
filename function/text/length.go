package text

import (
	"unicode/utf8"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

var (
	oneString    = function.Takes(types.String)
	twoStrings   = function.Takes(types.String, types.String)
	threeStrings = function.Takes(types.String, types.String, types.String)
)

var length = &function.Function{
	Name: "length", Class: function.GenericUDF + "GenericUDFLength",
	Usage:    "length(text)",
	Doc:      "Counts the characters of a string, or the bytes of a binary value.",
	Examples: []function.Example{{SQL: "length('größe')", Want: "5"}},
	Scalar:   measure(characterCounts, byteCounts),
}

var charLength = &function.Function{
	Name: "character_length", Aliases: []string{"char_length"}, Class: function.GenericUDF + "GenericUDFCharacterLength",
	Usage:    "character_length(text)",
	Doc:      "Counts characters. A binary value is read as UTF-8.",
	Examples: []function.Example{{SQL: "char_length('日本')", Want: "2"}},
	Scalar:   measure(characterCounts, characterCounts),
}

var octetLength = &function.Function{
	Name: "octet_length", Class: function.GenericUDF + "GenericUDFOctetLength",
	Usage:    "octet_length(text)",
	Doc:      "Counts the bytes of a binary value, or of a string in UTF-8.",
	Examples: []function.Example{{SQL: "octet_length('größe')", Want: "7"}},
	Scalar:   measure(byteCounts, byteCounts),
}

func measure(ofText, ofBinary function.Kernel) func(function.Call) (*function.Scalar, error) {
	return function.Counted(1, 1, function.Overloads(
		function.Overload{Args: oneString, Result: types.Int, Kernel: function.Stateless(ofText)},
		function.Overload{Args: function.Takes(types.Binary), Result: types.Int, Kernel: function.Stateless(ofBinary)},
	))
}

func byteCounts(args []*vector.Vector, out *vector.Vector) error {
	for i, span := range args[0].Spans[:out.Len] {
		out.Ints[i] = int64(span.Len)
	}
	return nil
}

func characterCounts(args []*vector.Vector, out *vector.Vector) error {
	in := args[0]
	if covered, dense := coveredBytes(in); dense && isASCII(in.Bytes[covered.Start:covered.End()]) {
		return byteCounts(args, out)
	}
	for i := range out.Ints {
		out.Ints[i] = int64(countRunes(in.BytesAt(i)))
	}
	return nil
}

// coveredBytes returns the run of v's buffer that holds all of its rows, and whether
// they fill enough of it that one pass over the run is cheaper than one over each row.
func coveredBytes(v *vector.Vector) (covered vector.Span, dense bool) {
	start, end, total := uint32(len(v.Bytes)), uint32(0), 0
	for _, span := range v.Spans[:v.Len] {
		if span.Len > 0 {
			start, end, total = min(start, span.Start), max(end, span.End()), total+int(span.Len)
		}
	}
	start = min(start, end)
	return vector.Span{Start: start, Len: end - start}, int(end-start) <= 2*total+8*v.Len
}

var ascii = &function.Function{
	Name: "ascii", Class: function.UDF + "UDFAscii",
	Usage:    "ascii(text)",
	Doc:      "Returns the first byte of the text as a signed number, or 0 if the text is empty.",
	Examples: []function.Example{{SQL: "ascii('Abc')", Want: "65"}},
	Scalar: function.Overloads(function.Overload{
		Args: oneString, Result: types.Int,
		Kernel: function.Unary(func(s string) (int64, bool) {
			if s == "" {
				return 0, true
			}
			return int64(int8(s[0])), true
		}),
	}),
}

var chr = &function.Function{
	Name: "chr", Class: function.UDF + "UDFChr",
	Usage:    "chr(n)",
	Doc:      "Returns the character whose code is n modulo 256, or '' if n is negative.",
	Examples: []function.Example{{SQL: "chr(97)", Want: "a"}},
	Scalar: function.Overloads(
		function.Overload{Args: function.Takes(types.BigInt), Result: types.String, Kernel: function.UnaryText(appendChr[int64])},
		function.Overload{Args: function.Takes(types.Double), Result: types.String, Kernel: function.UnaryText(appendChr[float64])},
	),
}

func appendChr[N int64 | float64](dst []byte, n N) ([]byte, bool) {
	if n < 0 {
		return dst, true
	}
	return utf8.AppendRune(dst, rune(int64(n)%256)), true
}
