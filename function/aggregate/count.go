package aggregate

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

func bindCount(function.Call) (*function.Aggregate, error) { return countRows, nil }

var countRows = &function.Aggregate{
	Result: types.BigInt, State: types.BigInt,
	NewAccumulator: func() function.Accumulator { return &counter{} },
}

// counter counts the rows in which no argument is NULL.
type counter struct {
	counts []int64
	nulls  vector.Vector
}

func (c *counter) Resize(n int) { c.counts = resized(c.counts, n) }
func (c *counter) Size() int64  { return 8 * int64(cap(c.counts)) }

func (c *counter) Update(groups []int32, args []*vector.Vector) error {
	counts, nulls := c.counts, anyNull(args, &c.nulls)
	switch {
	case len(counts) == 1:
		present := len(groups)
		for _, null := range nulls {
			present -= vector.Bit(null)
		}
		counts[0] += int64(present)
	case nulls == nil:
		for _, group := range groups {
			counts[group]++
		}
	default:
		nulls = nulls[:len(groups)]
		for i, group := range groups {
			counts[group] += int64(vector.Bit(!nulls[i]))
		}
	}
	return nil
}

// anyNull marks the rows in which an argument is NULL. The result may be nil, or scratch's.
func anyNull(args []*vector.Vector, scratch *vector.Vector) []bool {
	if len(args) == 1 {
		return args[0].Nulls
	}
	scratch.Nulls = nil
	for _, arg := range args {
		scratch.AddNulls(arg.Nulls)
	}
	return scratch.Nulls
}

func (c *counter) Merge(groups []int32, states *vector.Vector) error {
	for i, group := range groups {
		c.counts[group] += states.Ints[i]
	}
	return nil
}

func (c *counter) State(groups []int32, out *vector.Vector) {
	for i, group := range groups {
		out.Ints[i] = c.counts[group]
	}
}

func (c *counter) Result(groups []int32, out *vector.Vector) error {
	c.State(groups, out)
	return nil
}

// presence knows which groups have had a value, since the others give NULL.
type presence struct {
	seen []bool
	full int // all groups before this one are seen
}

func (p *presence) resize(n int) { p.seen, p.full = resized(p.seen, n), min(p.full, n) }

// mark costs nothing once every group has had a value.
func (p *presence) mark(groups []int32, nulls []bool) {
	seen := p.seen
	switch {
	case p.full == len(seen):
	case nulls == nil:
		for _, group := range groups {
			seen[group] = true
		}
	default:
		for i, null := range nulls[:len(groups)] {
			if !null {
				seen[groups[i]] = true
			}
		}
	}
	for p.full < len(seen) && seen[p.full] {
		p.full++
	}
}

func (p *presence) setNulls(groups []int32, out *vector.Vector) {
	if p.full == len(p.seen) {
		return
	}
	for i, group := range groups {
		if !p.seen[group] {
			out.SetNull(i)
		}
	}
}
