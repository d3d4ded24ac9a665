package javaregex

import "unicode/utf8"

type op uint8

const (
	opSet op = iota
	opSequence
	opChoice
	opRepeat
	opCapture
	opAtomic
	opLookahead
	opLookbehind
	opBackReference
	opTextStart
	opTextEnd
	opLastLineEnd // the end of the text, or before a line terminator that ends it
	opWordBoundary
	opSearchStart
)

const unbounded = -1

// node is part of a parsed pattern.
type node struct {
	op       op
	set      runeSet
	subs     []*node
	min, max int
	lazy     bool
	group    int  // of a capture or back reference
	negated  bool // of a lookaround or word boundary
	folded   bool // of a back reference that ignores case
}

func sequence(subs ...*node) *node { return &node{op: opSequence, subs: subs} }

// has reports whether n or anything under it has one of the ops.
func (n *node) has(ops ...op) bool {
	for _, op := range ops {
		if n.op == op {
			return true
		}
	}
	for _, sub := range n.subs {
		if sub.has(ops...) {
			return true
		}
	}
	return false
}

func (n *node) dropCaptures() {
	if n.op == opCapture {
		n.op = opSequence
	}
	for _, sub := range n.subs {
		sub.dropCaptures()
	}
}

// mayBeEmpty reports whether n can match without consuming anything.
func (n *node) mayBeEmpty() bool {
	switch n.op {
	case opSet:
		return false
	case opRepeat:
		return n.min == 0 || n.subs[0].mayBeEmpty()
	case opChoice:
		for _, sub := range n.subs {
			if sub.mayBeEmpty() {
				return true
			}
		}
		return false
	case opSequence, opCapture, opAtomic:
		for _, sub := range n.subs {
			if !sub.mayBeEmpty() {
				return false
			}
		}
	}
	return true
}

// steps lists what every match of n goes through, in order, ignoring captures.
func (n *node) steps() []*node {
	if n.op != opSequence && n.op != opCapture {
		return []*node{n}
	}
	var steps []*node
	for _, sub := range n.subs {
		steps = append(steps, sub.steps()...)
	}
	return steps
}

// leadingLiteral returns the fixed text that the first count nodes stand for.
func leadingLiteral(nodes []*node) (text []byte, count int) {
	for _, n := range nodes {
		// U+FFFD also stands for malformed bytes, so it is no fixed text.
		r, ok := n.set.only()
		if !ok || r == utf8.RuneError || !utf8.ValidRune(r) {
			break
		}
		text, count = utf8.AppendRune(text, r), count+1
	}
	return text, count
}
