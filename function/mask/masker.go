package mask

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"hs2d/data/value"
	"hs2d/function"
)

// keep is the replacement that leaves a part as it is.
const keep = -1

// part picks which of length characters or digits are hidden.
type part func(length, n int) (from, to int)

type masker struct {
	hidden                     part
	n                          int
	upper, lower, digit, other rune
	numeral, day, month, year  int
}

// constants are the arguments after the value. One that is missing or NULL takes its default.
type constants []function.Arg

func (c constants) number(i, standard int) int {
	if i >= len(c) {
		return standard
	}
	if n, ok := c[i].Int(); ok {
		return int(n)
	}
	text, _ := c[i].Text()
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return standard
}

func (c constants) within(i, least, most, standard int) int {
	if n := c.number(i, standard); n >= least && n <= most {
		return n
	}
	return standard
}

func (c constants) character(i int, standard rune) rune {
	if i < len(c) {
		if text, _ := c[i].Text(); text != "" {
			r, _ := utf8.DecodeRuneInString(text)
			return r
		}
	}
	return rune(c.number(i, int(standard)))
}

func newMasker(c constants, first int, hidden part) *masker {
	m := &masker{
		hidden: hidden, n: max(c.number(0, 4), 0),
		upper: c.character(first, 'X'), lower: c.character(first+1, 'x'),
		digit: c.character(first+2, 'n'), other: c.character(first+3, keep),
		numeral: c.within(first+4, 0, 9, 1),
		day:     c.within(first+5, keep, 31, 1), month: c.within(first+6, keep, 11, 0), year: c.number(first+7, 0),
	}
	if m.day == 0 {
		m.day = 1
	}
	return m
}

func (m *masker) appendText(dst, text []byte) ([]byte, bool) {
	from, to := m.hidden(utf8.RuneCount(text), m.n)
	place := 0
	for _, r := range string(text) {
		if replacement := m.replacement(r); place >= from && place < to && replacement != keep {
			r = replacement
		}
		dst, place = utf8.AppendRune(dst, r), place+1
	}
	return dst, true
}

func (m *masker) replacement(r rune) rune {
	switch {
	case unicode.IsUpper(r):
		return m.upper
	case unicode.IsLower(r):
		return m.lower
	case unicode.IsDigit(r):
		return m.digit
	}
	return m.other
}

// number leaves 0 as it is, for Hive sees no digits in it.
func (m *masker) number(n int64) (masked int64) {
	sign, length := int64(1), 0
	if n < 0 {
		sign = -1
	}
	for rest := n; rest != 0; rest /= 10 {
		length++
	}
	from, to := m.hidden(length, m.n)
	for place, weight := length-1, int64(1); n != 0; place, weight, n = place-1, weight*10, n/10 {
		digit := n % 10
		if place >= from && place < to {
			digit = sign * int64(m.numeral)
		}
		masked += digit * weight
	}
	return masked
}

func (m *masker) date(days int64) (int64, bool) {
	year, month, day := value.Civil(days)
	if m.year != keep {
		year = 1900 + m.year
	}
	if m.month != keep {
		month = 1 + m.month
	}
	if m.day != keep {
		day = m.day
	}
	return value.Days(year, month, day), true
}
