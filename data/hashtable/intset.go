package hashtable

import (
	"math/bits"

	"hs2d/data/vector"
)

// IntSet is a set of integers, as a bit for each value of their range. The number of a
// member is how many members are below it.
type IntSet struct {
	low int64 // what the first bit stands for
	// words begins with an empty word, which answers for all that is out of range.
	words []uint64
	// flags repeats the bits of a small set as bytes, which are quicker to test.
	flags []uint8
	below []int32 // members before each word
	count int
}

// An IntSet may take freeBits, and maxBitsPerValue more for each value that it is given.
const (
	freeBits        = 1 << 23
	maxBitsPerValue = 256
	maxFlags        = 128 << 10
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
	low -= 64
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
	if span <= maxFlags {
		s.flags = make([]uint8, 64*len(s.words))
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				s.flags[64*i+bits.TrailingZeros64(word)] = 1
			}
		}
	}
	return s
}

// Len returns the number of members.
func (s *IntSet) Len() int { return s.count }

// Size returns the bytes in use.
func (s *IntSet) Size() int64 { return int64(12*len(s.words) + len(s.flags)) }

// Find sets ids[i] to the number of row i of the one key column, or to Missing.
func (s *IntSet) Find(keys []*vector.Vector, ids []int32) {
	low, words, below := s.low, s.words, s.below[:len(s.words)]
	for i, x := range keys[0].Ints[:len(ids)] {
		offset := uint64(x - low)
		at := offset / 64
		if at >= uint64(len(words)) {
			at = 0
		}
		upTo := words[at] << (63 - offset%64) // the value's own bit is now the top one
		ids[i] = (below[at]+int32(bits.OnesCount64(upTo)))&int32(int64(upTo)>>63) - 1
	}
	for i, null := range keys[0].Nulls {
		ids[i] |= -int32(vector.Bit(null))
	}
}

// Select writes to out those of the rows of v that are members.
func (s *IntSet) Select(out []int32, v *vector.Vector, rows []int32) []int32 {
	// Rows are tested 64 at a time, into a register, so that nothing is stored for those that fail.
	var gathered [64]int64
	n := 0
	for from := 0; from < len(rows); from += 64 {
		block := rows[from:min(from+64, len(rows))]
		values := gathered[:len(block)]
		if first, last := block[0], block[len(block)-1]; int(last-first) == len(block)-1 {
			values = v.Ints[first : last+1]
		} else {
			for i, row := range block {
				values[i] = v.Ints[row]
			}
		}
		for members := s.members(values); members != 0; members &= members - 1 {
			out[n] = block[bits.TrailingZeros64(members)]
			n++
		}
	}
	if v.Nulls != nil {
		return vector.SelectWhere(out, out[:n], v.Nulls, false)
	}
	return out[:n]
}

// members returns a bit for each of at most 64 values.
func (s *IntSet) members(values []int64) (mask uint64) {
	low := s.low
	if flags := s.flags; len(flags) > 0 {
		for i := len(values) - 1; i >= 0; i-- {
			mask += mask + uint64(flags[within(uint64(values[i]-low), len(flags))])
		}
		return mask
	}
	words := s.words
	for i := len(values) - 1; i >= 0; i-- {
		offset := uint64(values[i] - low)
		mask += mask + words[within(offset/64, len(words))]>>(offset%64)&1
	}
	return mask
}

// within returns a position if it is below n, and otherwise 0, without a branch.
func within(position uint64, n int) uint64 {
	return position & -uint64(vector.Bit(position < uint64(n)))
}
