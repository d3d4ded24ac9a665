package lazysimple

import (
	"encoding/binary"
	"math/bits"
)

// appendPositionsPortable appends base plus the position of each b in data.
func appendPositionsPortable(dst []uint32, data []byte, b byte, base uint32) []uint32 {
	const lowBits = 0x7f * eachByte
	for ; len(data) >= wordSize; data, base = data[wordSize:], base+wordSize {
		word := binary.LittleEndian.Uint64(data) ^ uint64(b)*eachByte
		for matches := ^(word&lowBits + lowBits | word | lowBits); matches != 0; matches &= matches - 1 {
			dst = append(dst, base+uint32(bits.TrailingZeros64(matches)/8))
		}
	}
	for i, other := range data {
		if other == b {
			dst = append(dst, base+uint32(i))
		}
	}
	return dst
}
