package jsontext

import (
	"encoding/base64"
	"strconv"

	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
)

// AppendObject adds row i of some columns or fields as an object.
func AppendObject(dst []byte, names []string, fields []*vector.Vector, i int) []byte {
	dst = append(dst, '{')
	for c, name := range names {
		dst = append(AppendString(dst, []byte(name)), ':')
		dst = append(appendRow(dst, fields[c], i), ',')
	}
	return closeWith(dst, '}')
}

func appendRow(dst []byte, v *vector.Vector, i int) []byte {
	switch t := v.Type; {
	case v.IsNull(i):
		return append(dst, "null"...)
	case t.IsFloating():
		return appendFloat(dst, v.Floats[i], value.FloatBits(t))
	case t.IsNumeric() || t.Kind == types.KindBoolean:
		return value.Append(dst, v, i)
	case !t.IsComplex():
		return appendQuoted(dst, v, i)
	case t.Kind == types.KindStruct:
		return AppendObject(dst, t.Names, v.Children, i)
	case t.Kind == types.KindUnion:
		tag := v.Tags()[i]
		dst = append(strconv.AppendInt(append(dst, `{"`...), tag, 10), `":`...)
		return append(appendRow(dst, v.Children[tag], i), '}')
	}
	return appendList(dst, v, i)
}

func appendQuoted(dst []byte, v *vector.Vector, i int) []byte {
	switch {
	case v.Type.IsText():
		return AppendString(dst, v.BytesAt(i))
	case v.Type.Kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), v.BytesAt(i)), '"')
	}
	return append(value.Append(append(dst, '"'), v, i), '"')
}

// appendList leaves out the entries of a map whose key is NULL, which JSON cannot spell.
func appendList(dst []byte, v *vector.Vector, i int) []byte {
	brackets, first, last := "[]", v.Children[0], v.Children[len(v.Children)-1]
	if v.Type.Kind == types.KindMap {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for row := int(v.Spans[i].Start); row < int(v.Spans[i].End()); row++ {
		if v.Type.Kind == types.KindMap {
			if first.IsNull(row) {
				continue
			}
			dst = append(appendQuoted(dst, first, row), ':')
		}
		dst = append(appendRow(dst, last, row), ',')
	}
	return closeWith(dst, brackets[1])
}
