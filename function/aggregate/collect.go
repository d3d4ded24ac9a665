package aggregate

import (
	"math/bits"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

func bindCollect(distinct bool) func(function.Call) (*function.Aggregate, error) {
	return unnumbered(func(call function.Call) (*function.Aggregate, error) {
		if err := call.Arity(1, 1); err != nil {
			return nil, err
		}
		return collect(call.Args[0].Type, distinct), nil
	})
}

func collect(t *types.Type, distinct bool) *function.Aggregate {
	list := types.Array(t)
	return &function.Aggregate{Result: list, State: list, Ordered: true, NewAccumulator: func() function.Accumulator {
		return &collector{items: vector.New(t, 0), distinct: distinct}
	}}
}

// collector keeps the values of all groups in one vector, in the order they came. Each
// group is a chain of its rows, from the last back to the first.
type collector struct {
	items    *vector.Vector
	previous []int32 // for each item
	chains   []chain // for each group

	distinct bool
	slots    []slot // open addressing, at most half full

	picked []int32
}

type chain struct{ last, length int32 }

// slot finds an item by its group and value.
type slot struct {
	hash       uint32
	group, row int32 // row is 1 more than the item's, so that a free slot is zero
}

func (c *collector) Resize(n int) {
	if n < len(c.chains) { // the groups that stay are collected afresh, without the others' items
		kept, groups := vector.New(types.Array(c.items.Type), n), vector.Sequence(n)
		c.State(groups, kept)
		c.items.Reset(0)
		c.previous, c.chains, c.slots = c.previous[:0], resized(c.chains[:0], n), c.slots[:0]
		c.merge(groups, kept)
	}
	c.chains = resized(c.chains, n)
}

func (c *collector) Size() int64 {
	return c.items.Size() + int64(4*cap(c.previous)+8*cap(c.chains)+12*cap(c.slots))
}

func (c *collector) Update(groups []int32, args []*vector.Vector) error {
	c.picked = c.picked[:0]
	for i, group := range groups {
		if !args[0].IsNull(i) {
			c.add(group, args[0], i)
		}
	}
	c.items.AppendRows(args[0], c.picked)
	return nil
}

func (c *collector) Merge(groups []int32, states *vector.Vector) error {
	c.merge(groups, states)
	return nil
}

func (c *collector) merge(groups []int32, states *vector.Vector) {
	c.picked = c.picked[:0]
	for i, group := range groups {
		for span, k := states.Spans[i], uint32(0); k < span.Len; k++ {
			c.add(group, states.Children[0], int(span.Start+k))
		}
	}
	c.items.AppendRows(states.Children[0], c.picked)
}

// add links row i of v to a group. A set copies it at once, to compare others with; a list
// leaves it in picked, to be copied with the rest of the batch.
func (c *collector) add(group int32, v *vector.Vector, i int) {
	if c.distinct && !c.claim(group, v, i) {
		return
	}
	link := &c.chains[group]
	c.previous = append(c.previous, link.last)
	link.last, link.length = int32(len(c.previous)-1), link.length+1
	if c.distinct {
		c.items.AppendRow(v, i)
	} else {
		c.picked = append(c.picked, int32(i))
	}
}

// claim reserves a slot for the next item, unless the group has row i of v already.
func (c *collector) claim(group int32, v *vector.Vector, i int) bool {
	if 2*c.items.Len >= len(c.slots) {
		c.growSlots()
	}
	hash, mask := uint32(mix(hashRow(v, i)+uint64(group))), uint32(len(c.slots)-1)
	at := hash & mask
	for ; c.slots[at].row != 0; at = (at + 1) & mask {
		if s := c.slots[at]; s.hash == hash && s.group == group && vector.Compare(c.items, int(s.row-1), v, i) == 0 {
			return false
		}
	}
	c.slots[at] = slot{hash: hash, group: group, row: int32(c.items.Len + 1)}
	return true
}

func (c *collector) growSlots() {
	old := c.slots
	c.slots = make([]slot, 4<<bits.Len(uint(c.items.Len)))
	mask := uint32(len(c.slots) - 1)
	for _, s := range old {
		if s.row != 0 {
			at := s.hash & mask
			for c.slots[at].row != 0 {
				at = (at + 1) & mask
			}
			c.slots[at] = s
		}
	}
}

func (c *collector) State(groups []int32, out *vector.Vector) {
	elements := out.Children[0]
	for i, group := range groups {
		link := c.chains[group]
		c.picked = vector.Sized(c.picked, int(link.length))
		for k, row := link.length-1, link.last; k >= 0; k, row = k-1, c.previous[row] {
			c.picked[k] = row
		}
		out.Spans[i] = vector.SpanOf(elements.Len, elements.Len+len(c.picked))
		elements.AppendRows(c.items, c.picked)
	}
}

func (c *collector) Result(groups []int32, out *vector.Vector) error {
	c.State(groups, out)
	return nil
}
