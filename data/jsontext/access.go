package jsontext

import (
	"bytes"
	"encoding/hex"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Kind returns the sort of a value. None is Null.
func (d *Document) Kind(v Value) Kind {
	if v == None {
		return Null
	}
	if kind := d.nodes[v].kind; kind != escaped {
		return kind
	}
	return String
}

// Elements yields the elements of an array.
func (d *Document) Elements(array Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := array + 1; v < d.nodes[array].after && yield(v); {
			v = d.nodes[v].after
		}
	}
}

// Members yields the keys and values of an object, as they are written.
func (d *Document) Members(object Value) iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for key := object + 1; key < d.nodes[object].after && yield(key, key+1); {
			key = d.nodes[key+1].after
		}
	}
}

// Member returns the last value of a key, or None if v is not an object with that key.
func (d *Document) Member(v Value, name string) Value {
	found := None
	if d.Kind(v) != Object {
		return found
	}
	for key, value := range d.Members(v) {
		if n := &d.nodes[key]; (int(n.end-n.start) == len(name) || n.kind == escaped) && string(d.Scalar(key)) == name {
			found = value
		}
	}
	return found
}

// Scalar returns the characters of a string, or else the value as it is written. The
// result lasts until the next call.
func (d *Document) Scalar(v Value) []byte {
	n := &d.nodes[v]
	if n.kind != escaped {
		return d.text[n.start:n.end]
	}
	d.scratch = appendUnescaped(d.scratch[:0], d.text[n.start:n.end])
	return d.scratch
}

func appendUnescaped(dst, text []byte) []byte {
	for {
		plain, rest, found := bytes.Cut(text, []byte{'\\'})
		if dst = append(dst, plain...); !found {
			return dst
		}
		c := rest[0]
		text = rest[1:]
		if i := strings.IndexByte("bfnrt", c); i >= 0 {
			c = "\b\f\n\r\t"[i]
		}
		if c != 'u' {
			dst = append(dst, c)
			continue
		}
		var r rune
		r, text = cutCodePoint(text)
		dst = utf8.AppendRune(dst, r)
	}
}

// cutCodePoint reads what follows \u, and the second half of a surrogate pair. Half
// a pair is '?', as Java encodes it.
func cutCodePoint(text []byte) (r rune, rest []byte) {
	if r, rest = codeUnit(text), text[4:]; !utf16.IsSurrogate(r) {
		return r, rest
	}
	if second, ok := bytes.CutPrefix(rest, []byte(`\u`)); ok {
		if r = utf16.DecodeRune(r, codeUnit(second)); r != utf8.RuneError {
			return r, second[4:]
		}
	}
	return '?', rest
}

// codeUnit reads four hexadecimal digits, and returns -1 if there are none.
func codeUnit(text []byte) rune {
	var unit [2]byte
	if n, _ := hex.Decode(unit[:], text[:min(4, len(text))]); n < len(unit) {
		return -1
	}
	return rune(unit[0])<<8 | rune(unit[1])
}
