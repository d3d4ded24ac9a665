package hashing

import (
	"encoding/binary"
	"math/bits"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/writable"
)

const murmurSeed = 104729

// murmurOf hashes the bytes in which Hive 3 holds a primitive value.
func murmurOf(v *vector.Vector, i int) int32 {
	var buffer [16]byte
	b := buffer[:0]
	switch v.Type.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return JavaHash(v, i)
	case types.KindSmallInt:
		b = binary.BigEndian.AppendUint16(b, uint16(v.Ints[i]))
	case types.KindBigInt:
		b = binary.BigEndian.AppendUint64(b, uint64(v.Ints[i]))
	case types.KindFloat:
		// Hive stores the number that the bits spell as a float again, and so for a double.
		b = binary.BigEndian.AppendUint32(b, floatBits(float64(int32(floatBits(v.Floats[i])))))
	case types.KindDouble:
		b = binary.BigEndian.AppendUint64(b, doubleBits(float64(int64(doubleBits(v.Floats[i])))))
	case types.KindString, types.KindVarchar, types.KindChar, types.KindBinary:
		b = v.BytesAt(i)
	case types.KindDecimal:
		unscaled, _ := decimal.Trim(decimal.At(v, i), v.Type.Scale)
		b = writable.AppendBigInteger(b, unscaled)
	case types.KindTimestamp, types.KindTimestampLocal:
		b = writable.AppendTimestamp(b, v.Wides[i])
	default:
		b = binary.BigEndian.AppendUint32(b, uint32(JavaHash(v, i)))
	}
	return murmur3(b)
}

// murmur3 is the 32-bit MurmurHash3 but for one thing, which rules out a library:
// Hive takes the bytes after the last whole word as signed.
func murmur3(b []byte) int32 {
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	h, length := uint32(murmurSeed), uint32(len(b))
	for ; len(b) >= 4; b = b[4:] {
		h = bits.RotateLeft32(h^scramble(binary.LittleEndian.Uint32(b)), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, c := range b {
		tail ^= uint32(int8(c)) << (8 * i)
	}
	h ^= scramble(tail) ^ length
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h ^ h>>16)
}
