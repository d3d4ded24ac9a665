package aggregate

import (
	"bytes"
	"math"
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// direction is the result of vector.Compare for a value that beats another.
type direction int

const (
	lowest  direction = -1
	highest direction = 1
)

func (d direction) bind(call function.Call) (*function.Aggregate, error) {
	if err := call.Arity(1, 1); err != nil {
		return nil, err
	}
	if holdsMap(call.Args[0].Type) {
		return nil, call.TypeError(0, "of a type that has an order")
	}
	return d.of(call.Args[0].Type), nil
}

func holdsMap(t *types.Type) bool {
	return t.Kind == types.KindMap || slices.ContainsFunc(t.Children, holdsMap)
}

func (d direction) of(t *types.Type) *function.Aggregate {
	return &function.Aggregate{Result: t, State: t, NewAccumulator: func() function.Accumulator {
		if layout := t.Layout(); layout != types.Ints && layout != types.Floats {
			return &anyExtreme{direction: d, best: vector.New(t, 0)}
		}
		if d == lowest {
			return &keyExtreme{flip: math.MaxInt64}
		}
		return &keyExtreme{flip: math.MinInt64}
	}}
}

// keyExtreme finds the least or greatest of integers or doubles. It keeps the greatest
// unsigned key, where a key is the value xor flip, so that an empty group is zero.
type keyExtreme struct {
	presence
	flip    int64
	keys    []uint64
	ordered []int64
}

func (e *keyExtreme) Resize(n int) {
	e.resize(n)
	e.keys = resized(e.keys, n)
}

func (e *keyExtreme) Size() int64 { return 9 * int64(cap(e.keys)) }

func (e *keyExtreme) Update(groups []int32, args []*vector.Vector) error {
	return e.Merge(groups, args[0])
}

func (e *keyExtreme) Merge(groups []int32, v *vector.Vector) error {
	e.mark(groups, v.Nulls)
	keys, flip, values := e.keys, e.flip, e.integers(v)[:len(groups)]
	switch {
	case v.Nulls != nil:
		for i, null := range v.Nulls[:len(groups)] {
			key := &keys[groups[i]]
			*key = max(*key, uint64(values[i]^flip)&uint64(vector.Bit(null)-1))
		}
	case len(keys) == 1:
		key := keys[0]
		for _, n := range values {
			key = max(key, uint64(n^flip))
		}
		keys[0] = key
	default:
		for i, group := range groups {
			keys[group] = max(keys[group], uint64(values[i]^flip))
		}
	}
	return nil
}

// integers returns numbers that are in the same order as the values of v.
func (e *keyExtreme) integers(v *vector.Vector) []int64 {
	if !v.Type.IsFloating() {
		return v.Ints
	}
	e.ordered = vector.Sized(e.ordered, v.Len)
	for i, f := range v.Floats {
		if math.IsNaN(f) {
			f = math.NaN() // whose sign is clear, so it is above every number
		}
		e.ordered[i] = reverseNegatives(int64(math.Float64bits(f)))
	}
	return e.ordered
}

// reverseNegatives turns a double's bits into an integer of the same order, and back.
func reverseNegatives(bits int64) int64 { return bits ^ (bits>>63)&math.MaxInt64 }

func (e *keyExtreme) State(groups []int32, out *vector.Vector) {
	for i, group := range groups {
		switch n := int64(e.keys[group]) ^ e.flip; {
		case out.Type.IsFloating():
			out.Floats[i] = math.Float64frombits(uint64(reverseNegatives(n)))
		case e.seen[group]:
			out.Ints[i] = n
		}
	}
	e.setNulls(groups, out)
}

func (e *keyExtreme) Result(groups []int32, out *vector.Vector) error {
	e.State(groups, out)
	return nil
}

// anyExtreme finds the least or greatest value of any type.
type anyExtreme struct {
	direction direction
	best      *vector.Vector // a row for each group
	// tidySize is the size of best when it last held no beaten strings or list elements.
	tidySize int64
}

const leastWaste = 64 << 10

func (e *anyExtreme) Resize(n int) {
	if n == 0 {
		e.best.Reset(0)
	} else if n < e.best.Len {
		e.best = e.best.Slice(0, n).Clone()
	}
	for group := e.best.Grow(n - e.best.Len); group < n; group++ {
		e.best.SetNull(group)
	}
}

func (e *anyExtreme) Size() int64 { return e.best.Size() }

func (e *anyExtreme) Update(groups []int32, args []*vector.Vector) error {
	return e.Merge(groups, args[0])
}

func (e *anyExtreme) Merge(groups []int32, v *vector.Vector) error {
	layout := v.Type.Layout()
	for i, g := range groups {
		group, order := int(g), int(e.direction)
		switch {
		case v.IsNull(i):
			continue
		case e.best.IsNull(group):
		case layout == types.Wides:
			order = v.Wides[i].Compare(e.best.Wides[group])
		case layout == types.Strings:
			order = bytes.Compare(v.BytesAt(i), e.best.BytesAt(group))
		default:
			order = vector.Compare(v, i, e.best, group)
		}
		if order == int(e.direction) {
			e.best.Set(group, v, i)
		}
	}
	if e.best.Size() > 4*e.tidySize+leastWaste {
		e.best = e.best.Clone()
		e.tidySize = e.best.Size()
	}
	return nil
}

func (e *anyExtreme) State(groups []int32, out *vector.Vector) {
	for i, group := range groups {
		out.Set(i, e.best, int(group))
	}
}

func (e *anyExtreme) Result(groups []int32, out *vector.Vector) error {
	e.State(groups, out)
	return nil
}
