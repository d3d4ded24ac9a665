package value

import (
	"bytes"
	"time"
	"unicode/utf8"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
)

// Setter returns a function that reads text into row i of a vector of the primitive
// type t, and makes the row NULL if the text is no such value.
func Setter(t *types.Type) func(v *vector.Vector, i int, text []byte) {
	switch t.Kind {
	case types.KindBoolean:
		return func(v *vector.Vector, i int, text []byte) { put(v, v.Bools, i, text, ParseBool) }
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		spare := SpareBits(t)
		return func(v *vector.Vector, i int, text []byte) {
			n, ok := ParseInt(text)
			if v.Ints[i] = n; !ok || Wrap(n, spare) != n {
				v.SetNull(i)
			}
		}
	case types.KindDecimal:
		return func(v *vector.Vector, i int, text []byte) {
			x, ok := decimal.Parse(text, t)
			decimal.Set(v, i, x, ok)
		}
	case types.KindFloat, types.KindDouble:
		bits := FloatBits(t)
		return func(v *vector.Vector, i int, text []byte) {
			f, ok := ParseFloat(text, bits)
			if v.Floats[i] = f; !ok {
				v.SetNull(i)
			}
		}
	case types.KindString, types.KindBinary:
		return (*vector.Vector).SetBytes
	case types.KindVarchar, types.KindChar:
		return func(v *vector.Vector, i int, text []byte) { v.SetBytes(i, Fit(text, t)) }
	case types.KindDate:
		return func(v *vector.Vector, i int, text []byte) { put(v, v.Ints, i, text, ParseDate) }
	case types.KindTimestamp:
		return func(v *vector.Vector, i int, text []byte) { put(v, v.Wides, i, TrimBlanks(text), ParseTimestamp) }
	case types.KindTimestampLocal:
		return func(v *vector.Vector, i int, text []byte) {
			instant, ok := ParseInstant(text, time.UTC)
			if v.Wides[i] = instant; !ok {
				v.SetNull(i)
			}
		}
	case types.KindYearMonth:
		return func(v *vector.Vector, i int, text []byte) { put(v, v.Ints, i, text, ParseYearMonth) }
	case types.KindDayTime:
		return func(v *vector.Vector, i int, text []byte) { put(v, v.Wides, i, text, ParseDayTime) }
	}
	return func(v *vector.Vector, i int, _ []byte) { v.SetNull(i) }
}

func put[T any](v *vector.Vector, values []T, i int, text []byte, parse func([]byte) (T, bool)) {
	var ok bool
	if values[i], ok = parse(text); !ok {
		v.SetNull(i)
	}
}

// Fit returns the start of text that a value of type t keeps: a char or varchar is
// cut to its length, and a char loses the spaces at its end.
func Fit(text []byte, t *types.Type) []byte {
	if t.Length > 0 && len(text) > t.Length {
		end := 0
		for kept := 0; kept < t.Length && end < len(text); kept++ {
			_, size := utf8.DecodeRune(text[end:])
			end += size
		}
		text = text[:end]
	}
	if t.Kind == types.KindChar {
		return bytes.TrimRight(text, " ")
	}
	return text
}
