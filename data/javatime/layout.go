package javatime

import (
	"strings"

	"hs2d/data/value"
)

const layoutLetters = "yMdHms"

// layout is the fast path of a pattern such as yyyy-MM-dd HH:mm, all of whose fields are
// digits at fixed places.
type layout struct {
	template string // the text, with 0 for each digit
	// fixed lists where the other characters are.
	fixed []int
	// places has the offset of each of layoutLetters, or -1.
	places [len(layoutLetters)]int
}

// layoutOf returns nil for a pattern that has no layout.
func layoutOf(p *Pattern) *layout {
	l := &layout{places: [...]int{-1, -1, -1, -1, -1, -1}}
	addFixed := func(text string) {
		for i := range len(text) {
			l.fixed = append(l.fixed, len(l.template)+i)
		}
		l.template += text
	}
	for _, f := range p.fields {
		slot, width := strings.IndexByte(layoutLetters, f.letter), 2
		if f.letter == 'y' {
			width = 4
		}
		if slot < 0 || l.places[slot] >= 0 || f.count != width || strings.ContainsAny(f.prefix+p.suffix, "0123456789") {
			return nil
		}
		addFixed(f.prefix)
		l.places[slot] = len(l.template)
		l.template += "0000"[:width]
	}
	addFixed(p.suffix)
	return l
}

// parse gives up on any text that is not just like the template, or whose month runs on.
func (l *layout) parse(text string) (wallClock int64, ok bool) {
	if len(text) != len(l.template) || text == "" {
		return 0, false
	}
	for _, at := range l.fixed {
		if text[at] != l.template[at] {
			return 0, false
		}
	}
	var highest byte
	pair := func(at, absent int) int {
		if at < 0 {
			return absent
		}
		tens, ones := text[at]-'0', text[at+1]-'0'
		highest = max(highest, tens, ones)
		return 10*int(tens) + int(ones)
	}
	year := 1970
	if at := l.places[0]; at >= 0 {
		year = 100*pair(at, 0) + pair(at+2, 0)
	}
	month, day := pair(l.places[1], 1), pair(l.places[2], 1)
	seconds := 3600*pair(l.places[3], 0) + 60*pair(l.places[4], 0) + pair(l.places[5], 0)
	return value.Days(year, month, day)*value.SecondsPerDay + int64(seconds), highest <= 9 && month >= 1 && month <= 12
}

// append needs a year from 1 to 9999.
func (l *layout) append(dst []byte, year, month, day int, seconds uint32) []byte {
	dst = append(dst, l.template...)
	text := dst[len(dst)-len(l.template):]
	pair := func(at int, n uint32) {
		if at >= 0 {
			text[at], text[at+1] = '0'+byte(n/10), '0'+byte(n%10)
		}
	}
	if at := l.places[0]; at >= 0 {
		pair(at, uint32(year)/100)
		pair(at+2, uint32(year)%100)
	}
	pair(l.places[1], uint32(month))
	pair(l.places[2], uint32(day))
	pair(l.places[3], seconds/3600)
	pair(l.places[4], seconds/60%60)
	pair(l.places[5], seconds%60)
	return dst
}
