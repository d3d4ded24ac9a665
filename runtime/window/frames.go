package window

import (
	"cmp"
	"sort"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/wide"
	"hs2d/plan"
)

// frames returns the frame of each row. Within a partition, starts and ends never go back.
func (p *Partitions) frames(frame plan.Frame) []span {
	frames := make([]span, p.rows)
	start, end := p.edge(frame.Range, frame.Start, false), p.edge(frame.Range, frame.End, true)
	p.eachPeers(func(partition, peers span, _ int32) {
		var f span
		for row := peers.start; row < peers.end; row++ {
			if row == peers.start || !frame.Range {
				f = span{start(partition, peers, row), end(partition, peers, row)}
				f.start = min(f.start, f.end)
			}
			frames[row] = f
		}
	})
	return frames
}

// edge returns a function that finds where a row's frame starts, or ends.
func (p *Partitions) edge(byValue bool, bound plan.FrameBound, isEnd bool) func(partition, peers span, row int32) int32 {
	past := vector.Bit(isEnd)
	side := func(s span) int32 { return [2]int32{s.start, s.end}[past] }
	switch {
	case !bound.Bounded:
		return func(partition, _ span, _ int32) int32 { return side(partition) }
	case !byValue:
		offset := min(max(bound.Offset, -int64(p.rows)), int64(p.rows)) + int64(past)
		return func(partition, _ span, row int32) int32 {
			return int32(min(max(int64(row)+offset, int64(partition.start)), int64(partition.end)))
		}
	case bound.Offset == 0:
		return func(_, peers span, _ int32) int32 { return side(peers) }
	}
	key, values := p.node.OrderBy[0], p.orderBy[0]
	sign := 1 - 2*vector.Bit(key.Descending)
	compare := shiftedComparison(values, bound.Offset*int64(sign))
	return func(partition, peers span, row int32) int32 {
		if values.IsNull(int(row)) {
			return side(peers) // NULL is no distance from NULL, and infinitely far from the rest
		}
		return partition.start + int32(sort.Search(int(partition.len()), func(i int) bool {
			other := int(partition.start) + i
			if values.IsNull(other) {
				return !key.NullsFirst
			}
			return sign*compare(other, int(row)) >= past
		}))
	}
}

// shiftedComparison returns a function that compares the value of one row with that of
// another plus offset.
func shiftedComparison(v *vector.Vector, offset int64) func(row, other int) int {
	if v.Type.IsFloating() {
		return func(row, other int) int { return vector.CompareFloats(v.Floats[row], v.Floats[other]+float64(offset)) }
	}
	if v.Type.Layout() == types.Wides && v.Type.Kind != types.KindDecimal {
		return func(row, other int) int { return v.Wides[row].Compare(v.Wides[other].Add(wide.Int{Hi: offset})) }
	}
	unscaled, fits := decimal.Rescale(wide.FromInt64(offset), 0, v.Type.Scale, decimal.HalfUp)
	return func(row, other int) int {
		if !fits {
			return cmp.Compare(0, offset) // further than any two values can be
		}
		return decimal.At(v, row).Sub(decimal.At(v, other)).Compare(unscaled)
	}
}
