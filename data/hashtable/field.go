package hashtable

import (
	"math"
	"math/bits"

	"hs2d/data/vector"
)

// unpackable is the packed form of a key that is outside the fields' ranges.
const unpackable = math.MaxUint64

// field is a column's bits in a packed key. They hold 0 for NULL, or word - base + 1.
type field struct {
	base        int64
	bits, shift uint
	low, high   int64 // of the words that it has been widened for
}

// pack adds the field to each packed key, and reports whether every word was in range.
func (f *field) pack(packed []uint64, words *vector.Vector) bool {
	base, count, shift := f.base, uint64(1)<<f.bits-1, f.shift&63
	ints := words.Ints[:len(packed)]
	var outside uint64
	if words.Nulls == nil {
		for i, word := range ints {
			offset := uint64(word - base)
			miss := -uint64(vector.Bit(offset >= count))
			packed[i] |= (offset+1)<<shift | miss
			outside |= miss
		}
		return outside == 0
	}
	nulls := words.Nulls[:len(packed)]
	for i, word := range ints {
		offset := uint64(word - base)
		miss := -uint64(vector.Bit(offset >= count))
		present := uint64(vector.Bit(nulls[i])) - 1
		packed[i] |= ((offset+1)<<shift | miss) & present
		outside |= miss & present
	}
	return outside == 0
}

// widen makes the field hold the given words, which include all that it held. It leaves
// room to spare, so that keys that keep growing widen it a logarithmic number of times.
func (f *field) widen(all ...*vector.Vector) {
	for _, words := range all {
		low, high := Bounds(words)
		f.low, f.high = min(f.low, low), max(f.high, high)
	}
	if f.low > f.high {
		return
	}
	span := uint64(f.high - f.low)
	if span >= 1<<62 || f.low < math.MinInt64/2 {
		f.bits = 64
		return
	}
	f.bits = uint(bits.Len64(span + span/2 + 1))
	spare := int64(uint64(1)<<f.bits - 2 - span)
	f.base = f.low - spare/2
	if f.low >= 0 {
		f.base = max(f.base, 0)
	}
}

// Bounds returns the least and greatest integer that is not NULL. If there is none,
// the first is above the second.
func Bounds(v *vector.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for i, x := range v.Ints {
		if v.Nulls == nil || !v.Nulls[i] {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}
