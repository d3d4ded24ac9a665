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
}

// escaped is the kind of a string's node if it has a backslash. With a fifth field for
// that, the compiler would no longer keep a node in registers.
const escaped = Object + 1

// Document is a parsed text. Its zero value is ready to parse.
type Document struct {
	text    []byte
	nodes   []node
	scratch []byte
}

// Parse reads the value that text begins with, and returns what follows that value
// and any white space. The document refers to text.
//
// It is one loop, with all of its state in local variables, because calls for each value
// would double its time. While an array or object is open, its node's after is the one around it.
func (d *Document) Parse(text []byte) (rest []byte, ok bool) {
	nodes, at := d.nodes[:0], 0
	open, depth, inObject, wantKey := None, 0, false, false
	for {
		if at = skipSpace(text, at); at >= len(text) {
			return nil, false
		}
		n := node{start: uint32(at), after: Value(len(nodes) + 1)}
		switch c := text[at]; {
		case c == '"':
			if at, n.kind = closingQuote(text, at+1); at == failed {
				return nil, false
			}
			n.start, n.end, at = n.start+1, uint32(at), at+1
			if nodes = append(nodes, n); wantKey {
				if at = skipSpace(text, at); at >= len(text) || text[at] != ':' {
					return nil, false
				}
				at, wantKey = at+1, false
				continue
			}
		case wantKey:
			return nil, false
		case c == '{' || c == '[':
			if n.kind, inObject = Array, c == '{'; inObject {
				n.kind = Object
			}
			n.after, open, depth = open, Value(len(nodes)), depth+1
			if nodes, at = append(nodes, n), skipSpace(text, at+1); depth > MaxDepth {
				return nil, false
			}
			if at >= len(text) || text[at] != closingOf(inObject) {
				wantKey = inObject
				continue
			}
		default:
			if at, n.kind = scalarEnd(text, at); at == failed {
				return nil, false
			}
			n.end = uint32(at)
			nodes = append(nodes, n)
		}
		// A value has ended, and so may the arrays and objects around it.
		for at = skipSpace(text, at); open != None && at < len(text) && text[at] == closingOf(inObject); at = skipSpace(text, at+1) {
			closed := &nodes[open]
			open, depth = closed.after, depth-1
			closed.end, closed.after, inObject = uint32(at+1), Value(len(nodes)), open != None && nodes[open].kind == Object
		}
		if open == None {
			d.text, d.nodes = text, nodes
			return text[at:], true
		}
		if at >= len(text) || text[at] != ',' {
			return nil, false
		}
		at, wantKey = at+1, inObject
	}
}

// failed stands for an offset where the text is not what it should be.
const failed = -1

func closingOf(object bool) byte {
	if object {
		return '}'
	}
	return ']'
}

func skipSpace(text []byte, at int) int {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	for uint(at) < uint(len(text)) && text[at] <= ' ' && spaces>>(text[at]&63)&1 != 0 {
		at++
	}
	return at
}

// closingQuote finds the end of a string.
func closingQuote(text []byte, at int) (end int, kind Kind) {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	for kind = String; at < len(text); {
		// Skip to the first quote or backslash, eight bytes at a time.
		if at+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[at : at+8])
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
			return at, kind
		case '\\':
			if at++; at < len(text) && text[at] == 'u' && codeUnit(text[at+1:]) < 0 {
				return failed, kind
			}
			kind = escaped
		}
		at++
	}
	return failed, kind
}

// scalarEnd finds the end of a number, true, false or null.
func scalarEnd(text []byte, at int) (end int, kind Kind) {
	if text[at] <= '9' {
		return numberEnd(text, at)
	}
	switch rest := text[at:]; {
	case len(rest) >= 4 && string(rest[:4]) == "true":
		return at + 4, Boolean
	case len(rest) >= 5 && string(rest[:5]) == "false":
		return at + 5, Boolean
	case len(rest) >= 4 && string(rest[:4]) == "null":
		return at + 4, Null
	}
	return failed, Null
}

func numberEnd(text []byte, at int) (end int, kind Kind) {
	if kind = Integer; text[at] == '-' {
		at++
	}
	first := at
	if at = digits(text, at); at == failed || text[first] == '0' && at > first+1 {
		return failed, kind
	}
	if at < len(text) && text[at] == '.' {
		if at, kind = digits(text, at+1), Fraction; at == failed {
			return failed, kind
		}
	}
	if at < len(text) && text[at]|0x20 == 'e' {
		if at++; at < len(text) && (text[at] == '+' || text[at] == '-') {
			at++
		}
		at, kind = digits(text, at), Fraction
	}
	return at, kind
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
