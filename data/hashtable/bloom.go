package hashtable

import (
	"math/bits"

	"hs2d/data/vector"
)

// Bloom is a Bloom filter that keeps all of a value's bits in one word.
type Bloom struct {
	words []uint64
	shift uint
}

// NewBloom returns a filter of v's values, without its NULLs.
func NewBloom(v *vector.Vector) *Bloom {
	const valuesPerWord = 4
	wordBits := uint(bits.Len(uint(v.Len / valuesPerWord)))
	b := &Bloom{words: make([]uint64, 1<<wordBits), shift: 64 - wordBits}
	for i := range v.Len {
		if !v.IsNull(i) {
			hash := mix(hashValue(v, i))
			b.words[hash>>b.shift] |= bloomBits(hash)
		}
	}
	return b
}

func bloomBits(hash uint64) uint64 {
	return 1<<(hash>>14%64) | 1<<(hash>>20%64) | 1<<(hash>>26%64)
}

// Select writes to out those of the rows of v that may be among the values.
func (b *Bloom) Select(out []int32, v *vector.Vector, rows []int32) []int32 {
	n := 0
	for _, row := range rows {
		hash := mix(hashValue(v, int(row)))
		out[n] = row
		n += vector.Bit(bloomBits(hash)&^b.words[hash>>b.shift] == 0)
	}
	return out[:n]
}
