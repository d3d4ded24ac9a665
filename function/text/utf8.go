package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func isASCII(b []byte) bool {
	var seen uint64
	for ; len(b) >= 8; b = b[8:] {
		seen |= binary.LittleEndian.Uint64(b)
	}
	for _, c := range b {
		seen |= uint64(c)
	}
	return seen&highBits == 0
}

// countRunes counts, as Hive does, the bytes that do not continue a character.
func countRunes(b []byte) int {
	count := len(b)
	for ; len(b) >= 8; b = b[8:] {
		if word := binary.LittleEndian.Uint64(b); word&highBits != 0 {
			count -= bits.OnesCount64(word &^ (word << 1) & highBits)
		}
	}
	for _, c := range b {
		if !utf8.RuneStart(c) {
			count--
		}
	}
	return count
}

// offsetOf returns where the first n characters end, which is len(b) if it has no more.
func offsetOf(b []byte, n int) int {
	if n >= len(b) {
		return len(b)
	}
	if isASCII(b[:n]) {
		return n
	}
	for at, c := range b {
		if utf8.RuneStart(c) {
			if n == 0 {
				return at
			}
			n--
		}
	}
	return len(b)
}
