package jsontext

import (
	"math"

	"hs2d/data/value"
)

// AppendText adds a value as Hive's JSON functions return it: a string bare, a
// fraction as Java prints a double, and an array or object as compact JSON.
func (d *Document) AppendText(dst []byte, v Value) []byte {
	switch d.Kind(v) {
	case String:
		return append(dst, d.Scalar(v)...)
	case Fraction:
		return value.AppendDouble(dst, d.float(v))
	}
	return d.AppendJSON(dst, v)
}

func (d *Document) float(v Value) float64 {
	f, _ := value.ParseFloat(d.Scalar(v), 64) // every JSON number is valid
	return f
}

// AppendJSON adds a value as compact JSON.
func (d *Document) AppendJSON(dst []byte, v Value) []byte {
	switch d.Kind(v) {
	case String:
		return AppendString(dst, d.Scalar(v))
	case Fraction:
		return appendFloat(dst, d.float(v), 64)
	case Array:
		dst = append(dst, '[')
		for element := range d.Elements(v) {
			dst = append(d.AppendJSON(dst, element), ',')
		}
		return closeWith(dst, ']')
	case Object:
		return d.appendObject(dst, v)
	}
	if string(d.Scalar(v)) == "-0" {
		return append(dst, '0')
	}
	return append(dst, d.Scalar(v)...)
}

// AppendString adds text as a JSON string.
func AppendString(dst, text []byte) []byte {
	return append(value.AppendEscaped(append(dst, '"'), text), '"')
}

// appendFloat quotes what JSON has no number for.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return append(value.AppendFloat(append(dst, '"'), f, bits), '"')
	}
	return value.AppendFloat(dst, f, bits)
}

// closeWith ends an array or object whose members each have a comma after them.
func closeWith(dst []byte, closing byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, closing)
}

func (d *Document) appendObject(dst []byte, object Value) []byte {
	dst = append(dst, '{')
	d.eachDistinct(object, func(key, member Value) {
		dst = append(AppendString(dst, d.Scalar(key)), ':')
		dst = append(d.AppendJSON(dst, member), ',')
	})
	return closeWith(dst, '}')
}

// eachDistinct visits each key of an object where it first comes, with its last value.
func (d *Document) eachDistinct(object Value, visit func(key, member Value)) {
	if !d.mayRepeatKeys(object) {
		for key, member := range d.Members(object) {
			visit(key, member)
		}
		return
	}
	last := map[string]Value{}
	for key, member := range d.Members(object) {
		last[string(d.Scalar(key))] = member
	}
	for key := range d.Members(object) {
		if member, ok := last[string(d.Scalar(key))]; ok {
			delete(last, string(d.Scalar(key)))
			visit(key, member)
		}
	}
}

// mayRepeatKeys compares the keys of a small object with no escapes in them, and suspects any other.
func (d *Document) mayRepeatKeys(object Value) bool {
	keys := make([]Value, 0, 32)
	for key := range d.Members(object) {
		if d.nodes[key].kind == escaped || len(keys) == cap(keys) {
			return true
		}
		for _, earlier := range keys {
			if string(d.Scalar(earlier)) == string(d.Scalar(key)) {
				return true
			}
		}
		keys = append(keys, key)
	}
	return false
}
