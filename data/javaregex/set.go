package javaregex

import (
	"cmp"
	"slices"
	"unicode"
)

type runeRange struct{ low, high rune }

// runeSet is a set of code points, as sorted ranges that do not touch.
type runeSet []runeRange

var everything = runeSet{{0, unicode.MaxRune}}

// ranges makes a set of pairs of bounds: "az09" holds a to z and 0 to 9.
func ranges(bounds string) runeSet {
	var set runeSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set.union(nil)
}

func fromTables(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{low, high})
			return
		}
		for r := low; r <= high; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.union(nil)
}

// union also accepts ranges that overlap or are out of order.
func (s runeSet) union(other runeSet) runeSet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	merged := all[:0]
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) complement() runeSet {
	var gaps runeSet
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			gaps = append(gaps, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, runeRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s runeSet) intersection(other runeSet) runeSet {
	return s.complement().union(other.complement()).complement()
}

func (s runeSet) contains(r rune) bool {
	low, high := 0, len(s)
	for low < high {
		if middle := (low + high) / 2; s[middle].high < r {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low < len(s) && s[low].low <= r
}

// folded adds the other cases of the members, as far as they all lie within limit.
func (s runeSet) folded(limit rune) runeSet {
	var others runeSet
	for _, span := range s {
		for r := span.low; r <= min(span.high, limit); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, runeRange{other, other})
				}
			}
		}
	}
	return s.union(others)
}

// only returns the member of a set that has just one.
func (s runeSet) only() (rune, bool) {
	if len(s) != 1 || s[0].low != s[0].high {
		return 0, false
	}
	return s[0].low, true
}
