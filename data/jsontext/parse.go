package jsontext

import (
	"encoding/binary"
	"math/bits"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 1000

// Kind is the sort of a JSON value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Boolean
	Integer
	Fraction // a number with a point or an exponent
	String
	Array
	Object
)

// Value is a value of a Document, which lasts until that parses again.
type Value int32

// Root is the outermost value, and None is no value.
const (
	Root Value = 0
	None Value = -1
)

// node is a value. Those inside an array or object come right after it, each key
// before its value.
type node struct {
	start, end uint32 // of the text, without a string's quotes
	after      Value  // the next value that is not inside this one
	kind       Kind
	escaped    bool
}

// Document is a parsed text. Its zero value is ready to parse.
type Document struct {
	text    []byte
	nodes   []node
	scratch []byte
}

// Parse reads the value that text begins with, and returns what follows that value
// and any white space. The document refers to text.
func (d *Document) Parse(text []byte) (rest []byte, ok bool) {
	d.text, d.nodes = text, d.nodes[:0]
	end := d.value(0, 0)
	if end < 0 {
		return nil, false
	}
	return text[skipSpace(text, end):], true
}

// The functions below return the offset after what they read, or failed.
const failed = -1

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	return at
}

func (d *Document) add(kind Kind, start, end int, escaped bool) {
	d.nodes = append(d.nodes, node{uint32(start), uint32(end), Value(len(d.nodes) + 1), kind, escaped})
}

func (d *Document) value(at, depth int) int {
	if at = skipSpace(d.text, at); at == len(d.text) {
		return failed
	}
	switch d.text[at] {
	case '"':
		return d.string(at + 1)
	case '{':
		return d.container(Object, '}', at, depth)
	case '[':
		return d.container(Array, ']', at, depth)
	case 't':
		return d.word(Boolean, "true", at)
	case 'f':
		return d.word(Boolean, "false", at)
	case 'n':
		return d.word(Null, "null", at)
	}
	return d.number(at)
}

func (d *Document) word(kind Kind, word string, at int) int {
	end := at + len(word)
	if end > len(d.text) || string(d.text[at:end]) != word {
		return failed
	}
	d.add(kind, at, end, false)
	return end
}

func (d *Document) container(kind Kind, closing byte, start, depth int) int {
	text, self := d.text, len(d.nodes)
	d.add(kind, start, start, false)
	at := skipSpace(text, start+1)
	if at == len(text) || depth == MaxDepth {
		return failed
	}
	for more := text[at] != closing; more; {
		if kind == Object {
			if at = d.key(at); at == failed {
				return failed
			}
		}
		if at = d.value(at, depth+1); at == failed {
			return failed
		}
		if at = skipSpace(text, at); at == len(text) {
			return failed
		}
		if more = text[at] == ','; more {
			at++
		}
	}
	if text[at] != closing {
		return failed
	}
	d.nodes[self].end, d.nodes[self].after = uint32(at+1), Value(len(d.nodes))
	return at + 1
}

// key reads a key and its colon.
func (d *Document) key(at int) int {
	text := d.text
	if at = skipSpace(text, at); at == len(text) || text[at] != '"' {
		return failed
	}
	if at = d.string(at + 1); at == failed {
		return failed
	}
	if at = skipSpace(text, at); at == len(text) || text[at] != ':' {
		return failed
	}
	return at + 1
}

// string reads what follows an opening quote.
func (d *Document) string(start int) int {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	text, escaped := d.text, false
	for at := start; at < len(text); {
		// Skip to the first quote or backslash, eight bytes at a time.
		if at+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[at:])
			quotes, backslashes := word^(lowBits*'"'), word^(lowBits*'\\')
			found := ((quotes - lowBits) | (backslashes - lowBits)) &^ word & highBits
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		switch text[at] {
		case '"':
			d.add(String, start, at, escaped)
			return at + 1
		case '\\':
			if at++; at < len(text) && text[at] == 'u' && codeUnit(text[at+1:]) < 0 {
				return failed
			}
			escaped = true
		}
		at++
	}
	return failed
}

func (d *Document) number(start int) int {
	text, at, kind := d.text, start, Integer
	if text[at] == '-' {
		at++
	}
	first := at
	if at = digits(text, at); at == failed || text[first] == '0' && at > first+1 {
		return failed
	}
	if at < len(text) && text[at] == '.' {
		if at, kind = digits(text, at+1), Fraction; at == failed {
			return failed
		}
	}
	if at < len(text) && text[at]|0x20 == 'e' {
		if at++; at < len(text) && (text[at] == '+' || text[at] == '-') {
			at++
		}
		if at, kind = digits(text, at), Fraction; at == failed {
			return failed
		}
	}
	d.add(kind, start, at, false)
	return at
}

func digits(text []byte, start int) int {
	at := start
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	if at == start {
		return failed
	}
	return at
}
