package hashtable

import (
	"math"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// column is one key column of a table.
type column struct {
	keyType *types.Type
	// words has the word of each distinct key.
	words *vector.Vector
	// interner numbers the values that do not fit a word.
	interner *Interner
	// values has those values by number, unless they are the interner's own strings.
	values *vector.Vector
	field  field
	// snapshot is the dictionary that was last given out for an interner that lasts.
	snapshot *vector.Vector
}

// Strings outlast a reset while they are this few. The dictionaries that come in need
// not be numbered again then, and the one that goes out stays the same.
const (
	maxLastingStrings = 32 << 10
	maxLastingBytes   = 2 << 20
)

func newColumn(t *types.Type) column {
	c := column{keyType: t, words: vector.New(types.BigInt, 0)}
	c.startValues()
	return c
}

func (c *column) startValues() {
	switch c.keyType.Layout() {
	case types.Strings:
		c.interner, c.snapshot = NewInterner(c.keyType), nil
	case types.Wides, types.Lists, types.Structs:
		c.interner, c.values = NewInterner(types.Binary), vector.New(c.keyType, 0)
	}
}

func (c *column) lasts() bool {
	return c.keyType.Layout() == types.Strings && c.interner.Values.Len <= maxLastingStrings && len(c.interner.Values.Bytes) <= maxLastingBytes
}

// clear drops the column's keys.
func (c *column) clear() {
	c.words.Reset(0)
	if c.interner != nil && !c.lasts() {
		c.startValues()
	}
}

// dictionary returns the strings so far, as a vector that never changes.
func (c *column) dictionary() *vector.Vector {
	values := c.interner.Values
	if !c.lasts() {
		return values
	}
	if c.snapshot == nil || c.snapshot.Len != values.Len {
		c.snapshot = values.Slice(0, values.Len)
	}
	return c.snapshot
}

// decode returns the column's value in each of the given keys.
func (c *column) decode(ids []int32) *vector.Vector {
	words := vector.Vector{Type: types.BigInt}
	words.Gather(c.words, ids)
	if c.keyType.Layout() == types.Ints {
		words.Type = c.keyType
		return &words
	}
	out := &vector.Vector{Type: c.keyType}
	switch {
	case c.interner == nil:
		out.Reset(len(ids))
		for i := range out.Bools {
			out.Bools[i] = words.Ints[i] != 0
		}
		for i := range out.Floats {
			out.Floats[i] = math.Float64frombits(uint64(words.Ints[i]))
		}
	case c.interner.Values.Len == 0:
		out.Reset(len(ids))
	case c.values == nil:
		out.GatherCoded(c.dictionary(), narrow(words.Ints))
	default:
		out.Gather(c.values, narrow(words.Ints))
	}
	out.AddNulls(words.Nulls)
	return out
}

func narrow(words []int64) []int32 {
	numbers := make([]int32, len(words))
	for i, word := range words {
		numbers[i] = int32(word)
	}
	return numbers
}

func (c *column) size() int64 {
	size := c.words.Size()
	if c.interner != nil {
		size += c.interner.Size()
	}
	if c.values != nil {
		size += c.values.Size()
	}
	return size
}
