//go:build !purego

package lazysimple

import (
	"slices"

	"golang.org/x/sys/cpu"
)

const (
	vectorSize = 32
	// pieceSize bounds the room that must be kept for data that is all separators.
	pieceSize = 4096
)

// setBits lists, for each byte, which of its bits are set.
var setBits = func() (table [256][8]uint8) {
	for mask := range table {
		n := 0
		for bit := range uint8(8) {
			if mask>>bit&1 != 0 {
				table[mask][n] = bit
				n++
			}
		}
	}
	return table
}()

// positionsAVX2 writes base plus the position of each b in data, which is some whole
// vectors, and returns their number. out has room for one for each byte.
//
//go:noescape
func positionsAVX2(out []uint32, data []byte, table *[256][8]uint8, base uint32, b byte) int

func appendPositions(dst []uint32, data []byte, b byte, base uint32) []uint32 {
	for cpu.X86.HasAVX2 && len(data) >= vectorSize {
		n := min(len(data)&^(vectorSize-1), pieceSize)
		dst = slices.Grow(dst, n)
		dst = dst[:len(dst)+positionsAVX2(dst[len(dst):cap(dst)], data[:n], &setBits, base, b)]
		data, base = data[n:], base+uint32(n)
	}
	return appendPositionsPortable(dst, data, b, base)
}
