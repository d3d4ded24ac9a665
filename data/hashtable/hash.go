package hashtable

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// Seeds differ from one process to the next, so no file can be made to collide.
var (
	stringSeed = maphash.MakeSeed()
	wordSeed   = maphash.Bytes(stringSeed, nil)
	tailSeed   = maphash.String(stringSeed, "tail")
)

const nullHash = 0x5bd1e9955bd1e995

// mix spreads every bit of x over the whole result.
func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^wordSeed, 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xbf58476d1ce4e5b9
}

// hashBytes hashes a short string as two words that may overlap, which is several
// times as fast as a call of maphash.
func hashBytes(text []byte) uint64 {
	var head, tail uint64
	switch n := len(text); {
	case n > 16:
		return maphash.Bytes(stringSeed, text)
	case n >= 8:
		head, tail = binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])
	case n >= 4:
		head, tail = uint64(binary.LittleEndian.Uint32(text)), uint64(binary.LittleEndian.Uint32(text[n-4:]))
	case n > 0:
		head = uint64(text[0])<<16 | uint64(text[n/2])<<8 | uint64(text[n-1])
	}
	hi, lo := bits.Mul64(head^wordSeed, tail^tailSeed)
	return (hi ^ lo + uint64(len(text))) * 0xbf58476d1ce4e5b9
}

// Hash returns in out a hash of each of the n rows. Rows that compare equal hash alike.
// The high bits are the best.
func Hash(out []uint64, columns []*vector.Vector, n int) []uint64 {
	out = vector.Sized(out, n)
	clear(out)
	for _, v := range columns {
		if v.Type.Layout() == types.Ints && v.Nulls == nil {
			for i, x := range v.Ints[:n] {
				out[i] = mix(out[i] + uint64(x))
			}
			continue
		}
		for i := range out {
			out[i] = mix(out[i] + hashValue(v, i))
		}
	}
	return out
}

func hashValue(v *vector.Vector, i int) uint64 {
	if v.IsNull(i) {
		return nullHash
	}
	switch v.Type.Layout() {
	case types.Bools:
		return uint64(vector.Bit(v.Bools[i]))
	case types.Ints:
		return uint64(v.Ints[i])
	case types.Floats:
		return floatWord(v.Floats[i])
	case types.Wides:
		return mix(uint64(v.Wides[i].Hi)) + v.Wides[i].Lo
	case types.Strings:
		return hashBytes(v.BytesAt(i))
	}
	return hashBytes(appendValue(nil, v, i))
}

// floatWord gives the two zeros one word, and every NaN another.
func floatWord(x float64) uint64 {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(x):
		x = math.NaN()
	}
	return math.Float64bits(x)
}
