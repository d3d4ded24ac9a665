package javaregex

import "unicode/utf8"

// class is a set of code points made ready for testing UTF-8 text against it.
type class struct {
	ascii byteSet
	set   runeSet
}

func newClass(set runeSet) *class {
	c := &class{set: set}
	for b := range utf8.RuneSelf {
		c.ascii[b] = set.contains(rune(b))
	}
	return c
}

// first returns the bytes that a member may begin with.
func (c *class) first() *byteSet {
	first := c.ascii
	if len(c.set) > 0 && c.set[len(c.set)-1].high >= utf8.RuneSelf {
		for b := utf8.RuneSelf; b < len(first); b++ {
			first[b] = true
		}
	}
	return &first
}

// sizeAt returns the length of the member that begins at the offset, or 0.
func (c *class) sizeAt(text []byte, at int) int {
	if at < len(text) && c.ascii[text[at]] {
		return 1
	}
	return c.wideSizeAt(text, at)
}

func (c *class) wideSizeAt(text []byte, at int) int {
	if at == len(text) || text[at] < utf8.RuneSelf {
		return 0
	}
	return c.size(utf8.DecodeRune(text[at:]))
}

// sizeBefore returns the length of the member that ends at the offset, or 0.
func (c *class) sizeBefore(text []byte, at int) int {
	if at > 0 && c.ascii[text[at-1]] {
		return 1
	}
	return c.size(utf8.DecodeLastRune(text[:at]))
}

func (c *class) size(r rune, size int) int {
	if r < utf8.RuneSelf || !c.set.contains(r) {
		return 0
	}
	return size
}

// skip returns the offset after up to most members, which may be unbounded.
func (c *class) skip(text []byte, at, most int) int {
	for ; most != 0; most-- {
		if most < 0 {
			for at < len(text) && c.ascii[text[at]] {
				at++
			}
		}
		size := c.sizeAt(text, at)
		if size == 0 {
			break
		}
		at += size
	}
	return at
}
