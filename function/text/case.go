package text

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
)

var upper = &function.Function{
	Name: "upper", Aliases: []string{"ucase"}, Class: function.GenericUDF + "GenericUDFUpper",
	Usage:    "upper(text)",
	Doc:      "Puts the text in upper case.",
	Examples: []function.Example{{SQL: "upper('straße')", Want: "STRASSE"}},
	Scalar:   changeCase('a', cases.Upper),
}

var lower = &function.Function{
	Name: "lower", Aliases: []string{"lcase"}, Class: function.GenericUDF + "GenericUDFLower",
	Usage:    "lower(text)",
	Doc:      "Puts the text in lower case.",
	Examples: []function.Example{{SQL: "lower('ÉCOLE')", Want: "école"}},
	Scalar:   changeCase('A', cases.Lower),
}

// changeCase binds a function that changes the 26 letters from first, and others as newCaser does.
func changeCase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) func(function.Call) (*function.Scalar, error) {
	bind := function.Generic(function.Overload{
		Args: oneString, Result: types.String,
		Kernel: func() function.Kernel { return caseKernel(first, newCaser(language.Und)) },
	})
	return func(call function.Call) (*function.Scalar, error) {
		scalar, err := bind(call)
		if err == nil && call.Args[0].Type.IsText() {
			scalar.Args, scalar.Result = nil, call.Args[0].Type
		}
		return scalar, err
	}
}

func caseKernel(first byte, caser cases.Caser) function.Kernel {
	byRow := function.EachRow(func(args []*vector.Vector, i int, out *vector.Vector) error {
		text, start := args[0].BytesAt(i), len(out.Bytes)
		if isASCII(text) {
			out.SetBytes(i, text)
			flipLetters(out.Bytes[start:], first)
			return nil
		}
		grown, _, err := transform.Append(caser, out.Bytes, text)
		out.SetAppended(i, grown[:start+len(value.Fit(grown[start:], out.Type))])
		return err
	})
	return func(args []*vector.Vector, out *vector.Vector) error {
		in := args[0]
		covered, dense := coveredBytes(in)
		if !dense || !isASCII(in.Bytes[covered.Start:covered.End()]) {
			return byRow(args, out)
		}
		out.Bytes = append(out.Bytes, in.Bytes[covered.Start:covered.End()]...)
		flipLetters(out.Bytes, first)
		for i, span := range in.Spans[:out.Len] {
			if span.Len > 0 {
				out.Spans[i] = vector.Span{Start: span.Start - covered.Start, Len: span.Len}
			}
		}
		return nil
	}
}

// flipLetters changes the case of the 26 letters from first in ASCII text.
func flipLetters(b []byte, first byte) {
	// Adding these carries into a byte's high bit if it is at least first, or past the letters.
	fromFirst, pastLast := lowBits*uint64(0x80-first), lowBits*uint64(0x80-first-26)
	for ; len(b) >= 8; b = b[8:] {
		word := binary.LittleEndian.Uint64(b)
		letters := (word + fromFirst) &^ (word + pastLast) & highBits
		binary.LittleEndian.PutUint64(b, word^letters>>2)
	}
	for i, c := range b {
		if c-first < 26 {
			b[i] ^= 0x20
		}
	}
}

var initcap = &function.Function{
	Name: "initcap", Class: function.GenericUDF + "GenericUDFInitCap",
	Usage:    "initcap(text)",
	Doc:      "Gives each word a capital and puts the rest in lower case. White space separates words.",
	Examples: []function.Example{{SQL: "initcap('the mc-GREGOR farm')", Want: "The Mc-gregor Farm"}},
	Scalar:   function.TextFirst(1, function.Generic(function.Overload{Args: oneString, Result: types.String, Kernel: function.UnaryText(appendCapitalized)})),
}

func appendCapitalized(dst []byte, s string) ([]byte, bool) {
	atStart := true
	for _, r := range s {
		if atStart {
			r = unicode.ToTitle(r)
		} else {
			r = unicode.ToLower(r)
		}
		dst, atStart = utf8.AppendRune(dst, r), isWhitespace(r)
	}
	return dst, true
}

// isWhitespace is Java's test, which leaves out the spaces that do not break a line.
func isWhitespace(r rune) bool {
	switch r {
	case 0x85, 0xa0, 0x2007, 0x202f:
		return false
	}
	return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f
}
