package javaregex

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	maxLinks     = 5000 // closures for one pattern, which counted groups multiply
	maxLoopDepth = 2000 // turns of a repeated group, each of which takes stack
)

// byteSet marks the bytes at which something may begin to match.
type byteSet [256]bool

func (s *byteSet) union(other *byteSet) *byteSet {
	if s == nil || other == nil {
		return nil
	}
	both := *s
	for b, member := range other {
		both[b] = both[b] || member
	}
	return &both
}

// link matches the rest of the pattern from a place in the text.
type link struct {
	run func(at int) bool
	// first is nil if the rest may match at any byte. At the end of the text it says nothing.
	first *byteSet
}

var acceptAll = link{run: func(int) bool { return true }}

// chainer builds the links of a matcher, from the last to the first.
type chainer struct {
	*Matcher
	links    int
	declined bool // the pattern is one for the libraries
}

func (c *chainer) link(n *node, next link) link {
	if c.links++; c.links > maxLinks {
		return c.decline()
	}
	m := c.Matcher
	switch n.op {
	case opSet:
		class := newClass(n.set)
		return link{func(at int) bool {
			size := class.sizeAt(m.text, at)
			return size > 0 && next.run(at+size)
		}, class.first()}
	case opSequence:
		return c.sequence(n.subs, next)
	case opChoice:
		links := make([]link, len(n.subs))
		for i, sub := range n.subs {
			links[i] = c.link(sub, next)
		}
		return c.choice(links...)
	case opCapture:
		return c.mark(2*n.group, c.link(n.subs[0], c.mark(2*n.group+1, next)))
	case opRepeat:
		return c.repeat(n, next)
	case opAtomic, opLookahead, opLookbehind:
		if n.has(opCapture) {
			return c.decline()
		}
		return c.independent(n, next)
	case opTextStart:
		return link{func(at int) bool { return at == 0 && next.run(at) }, next.first}
	case opTextEnd:
		return link{func(at int) bool { return at == len(m.text) && next.run(at) }, new(byteSet)}
	case opLastLineEnd:
		return link{func(at int) bool { return atLastLineEnd(m.text, at) && next.run(at) }, newClass(lineTerminators).first()}
	case opWordBoundary:
		word := newClass(wordParts)
		return link{func(at int) bool {
			boundary := word.sizeBefore(m.text, at) > 0 != (word.sizeAt(m.text, at) > 0)
			return boundary != n.negated && next.run(at)
		}, next.first}
	}
	return c.decline()
}

func (c *chainer) decline() link {
	c.declined = true
	return acceptAll
}

func atLastLineEnd(text []byte, at int) bool {
	switch string(text[at:]) {
	case "", "\r", "\r\n", "\u0085", "\u2028", "\u2029":
		return true
	case "\n":
		return at == 0 || text[at-1] != '\r'
	}
	return false
}

func (c *chainer) sequence(nodes []*node, next link) link {
	for len(nodes) > 0 {
		start := len(nodes)
		for start > 0 {
			if _, count := leadingLiteral(nodes[start-1 : start]); count == 0 {
				break
			}
			start--
		}
		if text, count := leadingLiteral(nodes[start:]); count > 0 {
			next = c.literal(text, next)
		} else {
			start--
			next = c.link(nodes[start], next)
		}
		nodes = nodes[:start]
	}
	return next
}

func (c *chainer) literal(text []byte, next link) link {
	m, first, lead := c.Matcher, new(byteSet), text[0]
	first[lead] = true
	if len(text) == 1 {
		return link{func(at int) bool { return at < len(m.text) && m.text[at] == lead && next.run(at+1) }, first}
	}
	last := len(text) - 1
	return link{func(at int) bool {
		rest := m.text[at:]
		return len(rest) > last && rest[last] == text[last] && bytes.HasPrefix(rest, text) && next.run(at+len(text))
	}, first}
}

func (c *chainer) choice(options ...link) link {
	m, first := c.Matcher, new(byteSet)
	for _, option := range options {
		first = first.union(option.first)
	}
	return link{func(at int) bool {
		for i := range options {
			if option := &options[i]; option.mayBegin(m.text, at) && m.step() && option.run(at) {
				return true
			}
		}
		return false
	}, first}
}

func (l *link) mayBegin(text []byte, at int) bool {
	return l.first == nil || at >= len(text) || l.first[text[at]]
}

func (m *Matcher) step() bool {
	m.steps--
	return m.steps >= 0
}

// try runs one of several ways on, and charges a step for it.
func (m *Matcher) try(next *link, at int) bool {
	return next.mayBegin(m.text, at) && m.step() && next.run(at)
}

// mark records a bound of a group.
func (c *chainer) mark(slot int, next link) link {
	bound := &c.bounds[slot]
	return link{func(at int) bool {
		previous := *bound
		if *bound = at; next.run(at) {
			return true
		}
		*bound = previous
		return false
	}, next.first}
}

func (c *chainer) repeat(n *node, next link) link {
	body := n.subs[0]
	if body.op == opSet {
		return c.run(n, next)
	}
	// Java has rules of its own for a turn that matches nothing.
	if n.max != 1 && body.mayBeEmpty() || max(n.min, n.max) > maxLinks {
		return c.decline()
	}
	oneMoreOrNext := func(more link) link {
		if n.lazy {
			return c.choice(next, more)
		}
		return c.choice(more, next)
	}
	rest := next
	if n.max == unbounded {
		rest = oneMoreOrNext(c.link(body, c.loopBack(&rest)))
	}
	chain := rest
	for range n.max - n.min {
		chain = oneMoreOrNext(c.link(body, chain))
	}
	for range n.min {
		chain = c.link(body, chain)
	}
	return chain
}

func (c *chainer) loopBack(head *link) link {
	m := c.Matcher
	return link{run: func(at int) bool {
		if m.depth++; m.depth > maxLoopDepth {
			m.steps = -1
		}
		matched := m.try(head, at)
		m.depth--
		return matched
	}}
}

// independent links a part that is matched on its own and never backtracked into.
func (c *chainer) independent(n *node, next link) link {
	m := c.Matcher
	if n.op == opLookbehind {
		return c.lookbehind(n, next)
	}
	var end int
	body := c.link(n.subs[0], link{run: func(at int) bool { end = at; return true }})
	if n.op == opAtomic {
		return link{func(at int) bool { return body.run(at) && next.run(end) }, body.first}
	}
	return link{func(at int) bool { return m.try(&body, at) != n.negated && next.run(at) }, next.first}
}

// lookbehind takes only a fixed number of characters.
func (c *chainer) lookbehind(n *node, next link) link {
	m := c.Matcher
	var classes []*class
	for _, step := range slices.Backward(n.subs[0].steps()) {
		if step.op != opSet {
			return c.decline()
		}
		classes = append(classes, newClass(step.set))
	}
	return link{func(at int) bool {
		before := at
		for _, class := range classes {
			size := class.sizeBefore(m.text, before)
			if size == 0 {
				return n.negated && next.run(at)
			}
			before -= size
		}
		return !n.negated && next.run(at)
	}, next.first}
}

// run links a repeated set, which needs no stack however long it is.
func (c *chainer) run(n *node, next link) link {
	m, class := c.Matcher, newClass(n.subs[0].set)
	first, optional := class.first(), n.max-n.min
	if n.min == 0 {
		first = first.union(next.first)
	}
	if n.max == unbounded {
		optional = unbounded
	}
	rest := c.greedyRun(class, optional, next)
	if n.lazy {
		rest = c.lazyRun(class, optional, next)
	}
	if n.min == 0 {
		return link{rest, first}
	}
	return link{func(at int) bool {
		for range n.min {
			size := class.sizeAt(m.text, at)
			if m.steps--; size == 0 || m.steps < 0 {
				return false
			}
			at += size
		}
		return rest(at)
	}, first}
}

func (c *chainer) greedyRun(class *class, most int, next link) func(int) bool {
	m := c.Matcher
	// Giving characters back is of no use if what follows cannot begin with them.
	givesBack := next.first == nil
	for b, member := range class.first() {
		givesBack = givesBack || member && next.first[b]
	}
	return func(start int) bool {
		at := class.skip(m.text, start, most)
		m.steps -= at - start
		for text := m.text; !m.try(&next, at); {
			for givesBack && next.first != nil && at > start && text[at-1] < utf8.RuneSelf && !next.first[text[at-1]] {
				at--
			}
			if !givesBack || at == start || m.steps < 0 {
				return false
			}
			if at--; text[at] >= utf8.RuneSelf {
				_, size := utf8.DecodeLastRune(text[start : at+1])
				at -= size - 1
			}
		}
		return true
	}
}

func (c *chainer) lazyRun(class *class, most int, next link) func(int) bool {
	m := c.Matcher
	return func(at int) bool {
		for taken := 0; !m.try(&next, at); taken++ {
			size := class.sizeAt(m.text, at)
			if m.steps--; size == 0 || taken == most || m.steps < 0 {
				return false
			}
			at += size
		}
		return true
	}
}
