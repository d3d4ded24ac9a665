package value

import (
	"strconv"
	"time"
	"unicode/utf8"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
)

// Append adds row i of v as a text file holds it, a char being padded. A complex value
// is added as clients see it, and NULL as NULL. An instant is shown in UTC.
func Append(dst []byte, v *vector.Vector, i int) []byte { return appendRow(dst, v, i, time.UTC) }

// AppendClient adds row i of v as clients see it. It is Append, but that a timestamp
// always has a fraction, and an instant is shown in the given zone.
func AppendClient(dst []byte, v *vector.Vector, i int, zone *time.Location) []byte {
	if v.Type.Kind == types.KindTimestamp && !v.IsNull(i) {
		return appendJavaTimestamp(dst, v.Wides[i])
	}
	return appendRow(dst, v, i, zone)
}

func appendRow(dst []byte, v *vector.Vector, i int, zone *time.Location) []byte {
	if v.IsNull(i) {
		return append(dst, "NULL"...)
	}
	switch t := v.Type; t.Kind {
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Bools[i])
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return strconv.AppendInt(dst, v.Ints[i], 10)
	case types.KindDecimal:
		return decimal.Append(dst, decimal.At(v, i), t.Scale)
	case types.KindFloat, types.KindDouble:
		return AppendFloat(dst, v.Floats[i], FloatBits(t))
	case types.KindString, types.KindVarchar, types.KindBinary:
		return append(dst, v.BytesAt(i)...)
	case types.KindChar:
		return appendPadding(append(dst, v.BytesAt(i)...), v, i)
	case types.KindDate:
		return AppendDate(dst, v.Ints[i])
	case types.KindTimestamp:
		return AppendTimestamp(dst, v.Wides[i])
	case types.KindTimestampLocal:
		return AppendInstant(dst, v.Wides[i], zone)
	case types.KindYearMonth:
		return AppendYearMonth(dst, v.Ints[i])
	case types.KindDayTime:
		return AppendDayTime(dst, v.Wides[i])
	}
	return appendComplex(dst, v, i, zone)
}

// appendPadding adds the spaces that row i lacks if it is a char.
func appendPadding(dst []byte, v *vector.Vector, i int) []byte {
	if v.Type.Kind == types.KindChar {
		for range v.Type.Length - utf8.RuneCount(v.BytesAt(i)) {
			dst = append(dst, ' ')
		}
	}
	return dst
}

// appendComplex writes JSON, but that map keys and union tags are quoted only if they are text.
func appendComplex(dst []byte, v *vector.Vector, i int, zone *time.Location) []byte {
	switch v.Type.Kind {
	case types.KindUnion:
		tag := v.Tags()[i]
		dst = append(strconv.AppendInt(append(dst, '{'), tag, 10), ':')
		return append(appendMember(dst, v.Children[tag], i, zone), '}')
	case types.KindStruct:
		dst = append(dst, '{')
		for c, field := range v.Children {
			if c > 0 {
				dst = append(dst, ',')
			}
			dst = append(append(append(dst, '"'), v.Type.Names[c]...), `":`...)
			dst = appendMember(dst, field, i, zone)
		}
		return append(dst, '}')
	}
	brackets, span := "[]", v.Spans[i]
	if v.Type.Kind == types.KindMap {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for row := span.Start; row < span.End(); row++ {
		if row > span.Start {
			dst = append(dst, ',')
		}
		dst = appendMember(dst, v.Children[0], int(row), zone)
		if v.Type.Kind == types.KindMap {
			dst = appendMember(append(dst, ':'), v.Children[1], int(row), zone)
		}
	}
	return append(dst, brackets[1])
}

func appendMember(dst []byte, v *vector.Vector, i int, zone *time.Location) []byte {
	switch t := v.Type; {
	case v.IsNull(i):
		return append(dst, "null"...)
	case t.IsText():
		return append(appendPadding(AppendEscaped(append(dst, '"'), v.BytesAt(i)), v, i), '"')
	case t.IsTemporal() || t.IsInterval():
		return append(appendRow(append(dst, '"'), v, i, zone), '"')
	}
	return appendRow(dst, v, i, zone)
}

// AppendEscaped adds text as it stands between the quotes of a JSON string.
func AppendEscaped(dst, text []byte) []byte {
	const (
		shortForms = "btn fr" // of the characters from \b on
		hexDigits  = "0123456789abcdef"
	)
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case c >= '\b' && c <= '\r' && c != '\v':
			dst = append(dst, '\\', shortForms[c-'\b'])
		default:
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15])
		}
	}
	return dst
}
