package json

import (
	"regexp"
	"strconv"
	"strings"

	"hs2d/data/jsontext"
)

const everyIndex = -1

// step is a key, unless it is the first of a path such as $[0], and then indexes.
type step struct {
	key     string
	indexes []int
}

// path is a parsed path of get_json_object. An invalid one has no root.
type path struct {
	roots []jsontext.Kind // what the text may be
	steps []step
}

// Hive takes a key as far as these characters go, and indexes from wherever they stand after it.
var (
	keyPattern   = regexp.MustCompile(`^[\w\-:\s]*`)
	indexPattern = regexp.MustCompile(`\[(\d+|\*)]`)
)

func parsePath(text string) *path {
	if text == "$" {
		return &path{roots: []jsontext.Kind{jsontext.Object, jsontext.Array}}
	}
	p := &path{roots: []jsontext.Kind{jsontext.Object}}
	rest, ok := strings.CutPrefix(text, "$.")
	if strings.HasPrefix(text, "$[") {
		rest, ok = text[1:], true
	}
	if !ok {
		return &path{}
	}
	for part := range strings.SplitSeq(rest, ".") {
		s := step{key: keyPattern.FindString(part)}
		if len(p.steps) == 0 && strings.HasPrefix(part, "[") {
			p.roots[0] = jsontext.Array
		} else if s.key == "" {
			return &path{}
		}
		for _, match := range indexPattern.FindAllStringSubmatch(part, -1) {
			index := everyIndex
			if match[1] != "*" {
				index, _ = strconv.Atoi(match[1]) // the largest int, if it is too large
			}
			s.indexes = append(s.indexes, index)
		}
		p.steps = append(p.steps, s)
	}
	return p
}

// walker follows paths. What it has reached is one value of the document, or a list
// of values that stands for an array which the document does not have.
type walker struct {
	jsontext.Document
	values, next []jsontext.Value
	isList       bool
}

// follow reports whether the path leads to anything but null.
func (w *walker) follow(p *path) bool {
	w.values, w.isList = append(w.values[:0], jsontext.Root), false
	for i := range p.steps {
		s := &p.steps[i]
		if s.key != "" {
			w.takeKey(s.key)
		}
		for _, index := range s.indexes {
			w.takeIndex(index)
		}
		if len(s.indexes) > 0 {
			w.isList = len(w.values) > 1
		}
		if len(w.values) == 0 {
			return false
		}
	}
	return w.isList || w.Kind(w.values[0]) != jsontext.Null
}

func (w *walker) advance() { w.values, w.next = w.next, w.values[:0] }

func (w *walker) addElements(array jsontext.Value) {
	for element := range w.Elements(array) {
		w.next = append(w.next, element)
	}
}

// takeKey maps the key over an array, and splices in the values that are arrays themselves.
func (w *walker) takeKey(key string) {
	if !w.isList {
		if w.Kind(w.values[0]) != jsontext.Array {
			w.values[0] = w.Member(w.values[0], key)
			return
		}
		w.addElements(w.values[0])
		w.advance()
	}
	for _, v := range w.values {
		switch member := w.Member(v, key); w.Kind(member) {
		case jsontext.Null:
		case jsontext.Array:
			w.addElements(member)
		default:
			w.next = append(w.next, member)
		}
	}
	w.advance()
	w.isList = true
}

// takeIndex applies to a list as a whole, and else to each of the values.
func (w *walker) takeIndex(index int) {
	pick := func(first int) {
		if members := w.next[first:]; index >= len(members) {
			w.next = w.next[:first]
		} else if index != everyIndex {
			w.next = append(w.next[:first], members[index])
		}
	}
	if w.isList {
		w.next, w.isList = append(w.next, w.values...), false
		pick(0)
	} else {
		for _, v := range w.values {
			if first := len(w.next); w.Kind(v) == jsontext.Array {
				w.addElements(v)
				pick(first)
			}
		}
	}
	w.advance()
}

func (w *walker) appendResult(dst []byte) []byte {
	if !w.isList {
		return w.AppendText(dst, w.values[0])
	}
	separator := byte('[')
	for _, v := range w.values {
		dst, separator = w.AppendJSON(append(dst, separator), v), ','
	}
	return append(dst, ']')
}
