package avro

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/encoding/charmap"
)

// appendDefault encodes a field's default, so that it is read as any value of a file
// is. It reports false if the JSON is not of the node's type.
func appendDefault(dst []byte, n *node, given any) (_ []byte, ok bool) {
	switch n.kind {
	case kindNull:
		return dst, given == nil
	case kindBoolean:
		truth, ok := given.(bool)
		return appendBool(dst, truth), ok
	case kindInt, kindLong:
		number, _ := given.(json.Number)
		x, err := number.Int64()
		return binary.AppendVarint(dst, x), err == nil
	case kindFloat, kindDouble:
		number, _ := given.(json.Number)
		x, err := number.Float64()
		return appendFloat(dst, n, x), err == nil
	case kindUnion:
		for i, member := range n.members {
			if encoded, ok := appendDefault(binary.AppendVarint(dst, int64(i)), member, given); ok {
				return encoded, true
			}
		}
		return dst, false
	case kindArray, kindMap, kindRecord:
		return appendComplexDefault(dst, n, given)
	}
	text, ok := given.(string)
	var err error
	if n.kind == kindBytes || n.kind == kindFixed { // a character for each byte
		text, err = charmap.ISO8859_1.NewEncoder().String(text)
	}
	if !ok || err != nil {
		return dst, false
	}
	dst, err = appendText(dst, n, []byte(text))
	return dst, err == nil
}

func appendComplexDefault(dst []byte, n *node, given any) (_ []byte, ok bool) {
	items, isArray := given.([]any)
	entries, isObject := given.(map[string]any)
	ok = isArray && n.kind == kindArray || isObject && n.kind != kindArray
	add := func(member *node, item any) {
		var fits bool
		dst, fits = appendDefault(dst, member, item)
		ok = ok && fits
	}
	if n.kind == kindRecord {
		for i, f := range n.fields {
			item, present := entries[f.written]
			if !present {
				item = f.fallback
			}
			add(n.members[i], item)
		}
		return dst, ok
	}
	for _, item := range items { // in runs of one
		dst = binary.AppendVarint(dst, 1)
		add(n.members[0], item)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		dst = appendBytes(binary.AppendVarint(dst, 1), []byte(key))
		add(n.members[0], entries[key])
	}
	return append(dst, 0), ok
}
