package javaregex

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// TimeLimit bounds one search by a pattern that cannot be matched in linear time.
const TimeLimit = 5 * time.Second

// dialect is a way to spell a tree.
type dialect uint8

const (
	linearAtStart dialect = iota // package regexp, given all of the text
	linearFurther                // package regexp, given a later part of it
	backtracking                 // package regexp2
)

// libraries holds a pattern as compiled by each library, from when it is first needed.
type libraries struct {
	linear       [2]*regexp.Regexp
	notLinear    bool
	backtracking *regexp2.Regexp

	runes   []rune // the text, once decoded is set
	decoded bool
	// One place in the text, counted in both ways; searches only move it forwards.
	runeAt, byteAt int
}

// searchLinear reports !ok if package regexp would not give Java's answer.
func (m *Matcher) searchLinear(from int) (found, ok bool) {
	last, _ := utf8.DecodeLastRune(m.text)
	if m.notLinear || lineTerminators.contains(last) && m.tree.has(opLastLineEnd) {
		return false, false
	}
	d := dialect(min(from, 1))
	if m.linear[d] == nil {
		var err error
		if m.linear[d], err = regexp.Compile(m.spell(d)); err != nil {
			m.notLinear = true // it has a count above 1,000, or is too large
			return false, false
		}
	}
	bounds := m.linear[d].FindSubmatchIndex(m.text[from:])
	for i, bound := range bounds {
		if m.bounds[i] = bound; bound >= 0 {
			m.bounds[i] += from
		}
	}
	return bounds != nil, true
}

func (m *Matcher) searchBacktracking(from int) (bool, error) {
	if m.backtracking == nil {
		re, err := regexp2.Compile(m.spell(backtracking))
		if err != nil {
			return false, fmt.Errorf("regular expression %q: %w", m.pattern, err)
		}
		re.MatchTimeout, m.backtracking = m.timeLimit, re
	}
	if !m.decoded {
		m.runes, m.decoded, m.runeAt, m.byteAt = bytes.Runes(m.text), true, 0, 0
	}
	m.runeAt, m.byteAt = m.runeAt+utf8.RuneCount(m.text[m.byteAt:from]), from
	match, err := m.backtracking.FindRunesMatchStartingAt(m.runes, m.runeAt)
	if err != nil {
		// The library's message quotes the whole text.
		return false, fmt.Errorf("regular expression %q backtracks too much: a search may take %v", m.pattern, m.timeLimit)
	}
	if match == nil {
		return false, nil
	}
	for i, group := range match.Groups() {
		m.bounds[2*i], m.bounds[2*i+1] = -1, -1
		if len(group.Captures) > 0 {
			m.bounds[2*i], m.bounds[2*i+1] = m.byteOffset(group.RuneIndex), m.byteOffset(group.RuneIndex+group.RuneLength)
		}
	}
	return true, nil
}

func (m *Matcher) byteOffset(runeIndex int) int {
	at := m.byteAt
	for range runeIndex - m.runeAt {
		_, size := utf8.DecodeRune(m.text[at:])
		at += size
	}
	for range m.runeAt - runeIndex {
		_, size := utf8.DecodeLastRune(m.text[:at])
		at -= size
	}
	return at
}

func (m *Matcher) spell(d dialect) string {
	s := speller{dialect: d, groups: m.groups}
	s.node(m.tree)
	return s.String()
}

type speller struct {
	strings.Builder
	dialect dialect
	groups  int
}

func (s *speller) printf(format string, args ...any) { s.Write(fmt.Appendf(nil, format, args...)) }

func (s *speller) node(n *node) {
	sign := "="
	if n.negated {
		sign = "!"
	}
	switch n.op {
	case opSet:
		s.set(n.set)
	case opSequence:
		s.group("(?:", "", n.subs)
	case opChoice:
		s.group("(?:", "|", n.subs)
	case opCapture:
		s.group("(", "", n.subs)
	case opAtomic:
		s.group("(?>", "", n.subs)
	case opLookahead:
		s.group("(?"+sign, "", n.subs)
	case opLookbehind:
		s.group("(?<"+sign, "", n.subs)
	case opRepeat:
		s.repeat(n)
	case opBackReference:
		s.backReference(n)
	case opWordBoundary:
		s.node(wordBoundary(n.negated))
	default:
		s.anchor(n.op)
	}
}

func (s *speller) group(opening, separator string, subs []*node) {
	s.WriteString(opening)
	for i, sub := range subs {
		if i > 0 {
			s.WriteString(separator)
		}
		s.node(sub)
	}
	s.WriteString(")")
}

func (s *speller) set(set runeSet) {
	if len(set) == 0 {
		s.WriteString(`[^\s\S]`)
		return
	}
	s.WriteString("[")
	for _, r := range set {
		s.printf(`\x{%x}-\x{%x}`, r.low, r.high)
	}
	s.WriteString("]")
}

func (s *speller) repeat(n *node) {
	s.group("(?:", "", n.subs)
	if n.max == unbounded {
		s.printf("{%d,}", n.min)
	} else {
		s.printf("{%d,%d}", n.min, n.max)
	}
	if n.lazy {
		s.WriteString("?")
	}
}

func (s *speller) backReference(n *node) {
	switch {
	case n.group > s.groups:
		s.set(nil)
	case n.folded:
		s.printf(`(?i:\k<%d>)`, n.group)
	default:
		s.printf(`\k<%d>`, n.group)
	}
}

func (s *speller) anchor(op op) {
	switch {
	case op == opTextStart && s.dialect == linearFurther:
		s.set(nil)
	case op == opTextStart:
		s.WriteString(`\A`)
	case op == opSearchStart:
		s.WriteString(`\G`)
	case op == opLastLineEnd && s.dialect == backtracking:
		s.WriteString(`(?=(?:\r\n|(?<!\r)\n|[\r\u0085\u2028\u2029])?\z)`)
	default:
		s.WriteString(`\z`)
	}
}

// wordBoundary defines \b, or \B, by lookaround.
func wordBoundary(negated bool) *node {
	look := func(op op, negated bool) *node {
		return &node{op: op, negated: negated, subs: []*node{{set: wordParts}}}
	}
	return &node{op: opChoice, subs: []*node{
		sequence(look(opLookbehind, false), look(opLookahead, !negated)),
		sequence(look(opLookbehind, true), look(opLookahead, negated)),
	}}
}
