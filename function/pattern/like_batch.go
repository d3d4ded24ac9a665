package pattern

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"hs2d/data/vector"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// matchAll spares most rows a match of their own. Where they lie one after another, one
// search through all of their bytes finds those that hold the pattern's longest text.
func (p *likePattern) matchAll(args []*vector.Vector, out *vector.Vector) error {
	spans, data, results := args[0].Spans[:out.Len], args[0].Bytes, out.Bools[:out.Len]
	prefix, needle := p.segments[0][0], p.longestInnerText()
	if end, packed := packedEnd(spans); packed && len(needle) > 0 && len(prefix) == 0 {
		next := -1
		for i, span := range spans {
			if next < int(span.Start) && span.Len > 0 {
				next = indexFrom(data[:end], int(span.Start), needle)
			}
			results[i] = next < int(span.End()) && p.matches(data[span.Start:span.End()])
		}
		return nil
	}
	for i, span := range spans {
		text := data[span.Start:span.End()]
		results[i] = (len(prefix) == 0 || len(text) > 0 && text[0] == prefix[0]) && p.matches(text)
	}
	return nil
}

// longestInnerText returns the longest fixed text that has a % on each side.
func (p *likePattern) longestInnerText() (longest []byte) {
	for i := 1; i < len(p.segments)-1; i++ {
		for _, fixed := range p.segments[i] {
			if len(fixed) > len(longest) {
				longest = fixed
			}
		}
	}
	return longest
}

// packedEnd returns where the spans end, and whether those that are not empty ascend with small gaps.
func packedEnd(spans []vector.Span) (end uint32, packed bool) {
	first, total := ^uint32(0), 0
	for _, span := range spans {
		if span.Len == 0 {
			continue
		}
		if span.Start < end {
			return 0, false
		}
		first, end, total = min(first, span.Start), span.End(), total+int(span.Len)
	}
	return end, total > 0 && int(end-first) <= 4*total
}

// indexFrom returns where needle next occurs in text, or else the length of text. It
// looks for the first and last bytes of needle together, at eight places at a time.
func indexFrom(text []byte, at int, needle []byte) int {
	last := len(needle) - 1
	firsts, lasts := lowBits*uint64(needle[0]), lowBits*uint64(needle[last])
	for ; at+last+8 <= len(text); at += 8 {
		window := text[at : at+last+8]
		differences := (binary.LittleEndian.Uint64(window) ^ firsts) | (binary.LittleEndian.Uint64(window[last:]) ^ lasts)
		for found := (differences - lowBits) &^ differences & highBits; found != 0; found &= found - 1 {
			if place := at + bits.TrailingZeros64(found)/8; bytes.HasPrefix(text[place:], needle) {
				return place
			}
		}
	}
	if skipped := bytes.Index(text[at:], needle); skipped >= 0 {
		return at + skipped
	}
	return len(text)
}
