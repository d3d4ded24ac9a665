package collection

import (
	"cmp"
	"slices"

	"hs2d/data/vector"
)

// duplicates finds equal elements within a list.
type duplicates struct {
	firsts, order []int32
}

// shortList is the length up to which comparing all pairs beats sorting.
const shortList = 12

// find returns, for each row of the span, the first row in it that holds an equal value.
func (d *duplicates) find(v *vector.Vector, span vector.Span) []int32 {
	d.firsts = appendRows(d.firsts[:0], span)
	if span.Len <= shortList {
		for k, row := range d.firsts {
			for earlier := int32(span.Start); earlier < row; earlier++ {
				if vector.Compare(v, int(earlier), v, int(row)) == 0 {
					d.firsts[k] = earlier
					break
				}
			}
		}
		return d.firsts
	}
	d.order = appendRows(d.order[:0], span)
	compare := func(a, b int32) int { return vector.Compare(v, int(a), v, int(b)) }
	slices.SortFunc(d.order, func(a, b int32) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	first := d.order[0]
	for _, row := range d.order {
		if compare(first, row) != 0 {
			first = row
		}
		d.firsts[row-int32(span.Start)] = first
	}
	return d.firsts
}

func appendRows(rows []int32, span vector.Span) []int32 {
	for row := span.Start; row < span.End(); row++ {
		rows = append(rows, int32(row))
	}
	return rows
}

// KeyMerger gives each key of a map one entry. Its zero value is ready for use.
type KeyMerger struct {
	duplicates
	keys, values, latest []int32
}

// Merge keeps the first place and the last value of each repeated key. The maps own
// their children, whose rows they hold in order and without gaps.
func (m *KeyMerger) Merge(maps *vector.Vector) {
	m.keys, m.values = m.keys[:0], m.values[:0]
	for i, span := range maps.Spans[:maps.Len] {
		firsts, start, kept := m.find(maps.Children[0], span), int32(span.Start), len(m.keys)
		m.latest = vector.Sized(m.latest, len(firsts))
		for k, first := range firsts {
			m.latest[first-start] = start + int32(k)
		}
		for k, first := range firsts {
			if first == start+int32(k) {
				m.keys, m.values = append(m.keys, first), append(m.values, m.latest[k])
			}
		}
		maps.Spans[i] = vector.SpanOf(kept, len(m.keys))
	}
	if len(m.keys) == maps.Children[0].Len {
		return
	}
	for c, rows := range [][]int32{m.keys, m.values} {
		merged := vector.New(maps.Children[c].Type, 0)
		merged.AppendRows(maps.Children[c], rows)
		maps.Children[c] = merged
	}
}
