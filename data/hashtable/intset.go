package hashtable

import (
	"math/bits"

	"hs2d/data/vector"
)

// IntSet is a set of integers, as a bit for each value of their range. The number of a
// member is how many members are below it.
type IntSet struct {
	low int64
	// words ends with an empty word, which answers for all that is out of range.
	words []uint64
	below []int32 // members before each word
	count int
}

// An IntSet may take freeBits, and maxBitsPerValue more for each value that it is given.
const (
	freeBits        = 1 << 23
	maxBitsPerValue = 256
)

// NewIntSet returns the set of v's integers, without its NULLs, or nil if they are too far apart.
func NewIntSet(v *vector.Vector) *IntSet {
	low, high := Bounds(v)
	if low > high {
		low, high = 0, 0
	}
	span := uint64(high - low)
	if span > freeBits+maxBitsPerValue*uint64(v.Len) {
		return nil
	}
	s := &IntSet{low: low, words: make([]uint64, span/64+2), below: make([]int32, span/64+2)}
	for i, x := range v.Ints {
		if offset := uint64(x - low); v.Nulls == nil || !v.Nulls[i] {
			s.words[offset/64] |= 1 << (offset % 64)
		}
	}
	for i, word := range s.words {
		s.below[i] = int32(s.count)
		s.count += bits.OnesCount64(word)
	}
	return s
}

// Len returns the number of members.
func (s *IntSet) Len() int { return s.count }

// Size returns the bytes in use.
func (s *IntSet) Size() int64 { return 12 * int64(len(s.words)) }

// Find sets ids[i] to the number of row i of the one key column, or to Missing.
func (s *IntSet) Find(keys []*vector.Vector, ids []int32) {
	low, words, below, last := s.low, s.words, s.below[:len(s.words)], uint64(len(s.words)-1)
	for i, x := range keys[0].Ints[:len(ids)] {
		offset := uint64(x - low)
		at := min(offset/64, last)
		upTo := words[at] << (63 - offset%64) // the value's own bit is now the top one
		ids[i] = (below[at]+int32(bits.OnesCount64(upTo)))&int32(int64(upTo)>>63) - 1
	}
	for i, null := range keys[0].Nulls {
		ids[i] |= -int32(vector.Bit(null))
	}
}

// Select writes to out those of the rows of v that are members.
func (s *IntSet) Select(out []int32, v *vector.Vector, rows []int32) []int32 {
	low, words, last, values := s.low, s.words, uint64(len(s.words)-1), v.Ints
	n := 0
	for _, row := range rows {
		offset := uint64(values[row] - low)
		out[n] = row
		n += int(words[min(offset/64, last)] >> (offset % 64) & 1)
	}
	if v.Nulls != nil {
		return vector.SelectWhere(out, out[:n], v.Nulls, false)
	}
	return out[:n]
}
