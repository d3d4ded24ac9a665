package statistics

import (
	"math"

	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
)

// profile gathers what is seen of one column.
type profile struct {
	values *hashtable.Table
	ids    []int32
	// runs counts the rows that differ from the one before.
	rows, runs int
	last       int32
	low, high  int64
	sample     *vector.Vector
	codes      []uint16
	codeOf     map[int32]uint16
}

func newProfile(t *types.Type) *profile {
	return &profile{
		values: hashtable.New([]*types.Type{t}), last: -1, low: math.MaxInt64, high: math.MinInt64,
		sample: vector.New(t, 0), codeOf: map[int32]uint16{},
	}
}

func (p *profile) size() int64 { return p.values.Size() + p.sample.Size() }

// add looks at all rows of v, and keeps the sampled ones.
func (p *profile) add(v *vector.Vector, sampled []int32) {
	p.ids = vector.Sized(p.ids, v.Len)
	for _, row := range p.values.Insert([]*vector.Vector{v}, p.ids) {
		if v.Type.Layout() == types.Ints && !v.IsNull(int(row)) {
			p.low, p.high = min(p.low, v.Ints[row]), max(p.high, v.Ints[row])
		}
	}
	for row, id := range p.ids {
		// A NULL amid a run does not end it.
		if id != p.last && !v.IsNull(row) {
			p.runs, p.last = p.runs+1, id
		}
	}
	p.rows += v.Len
	p.sample.AppendRows(v, sampled)
	for _, row := range sampled {
		code, ok := p.codeOf[p.ids[row]]
		if !ok {
			code = uint16(len(p.codeOf))
			p.codeOf[p.ids[row]] = code
		}
		p.codes = append(p.codes, code)
	}
}

// column describes a column of the given length.
func (p *profile) column(rows float64) *Column {
	share := min(1, float64(p.rows)/rows)
	c := &Column{Unique: p.values.Len() == p.rows, Runs: max(1, float64(p.runs)/share), Sample: p.sample, Codes: p.codes}
	c.Distinct = extrapolate(float64(p.values.Len()), c.Runs, share)
	if p.low <= p.high {
		c.Bounded, c.Low, c.High = true, float64(p.low), float64(p.high)
		c.Distinct = min(c.Distinct, c.High-c.Low+1)
	}
	return c
}

// extrapolate estimates the distinct values of a column from those in a share of it.
// Equal values often lie together, so it counts runs in place of rows. It looks for
// the number of values, each with as many runs, of which that share would show those seen.
func extrapolate(seen, runs, share float64) float64 {
	low, high := max(seen, 1), runs
	for high > low*1.001 {
		middle := math.Sqrt(low * high)
		if middle*(1-math.Pow(1-share, runs/middle)) < seen {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Round(low)
}
