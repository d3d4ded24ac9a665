package writable

import (
	"encoding/binary"
	"math"

	"hs2d/data/wide"
)

// VLongSize returns how many bytes a variable-length number has, given its first.
func VLongSize(first byte) int {
	switch marker := int(int8(first)); {
	case marker >= -112:
		return 1
	case marker >= -120:
		return -111 - marker
	default:
		return -119 - marker
	}
}

// VLong reads what AppendVLong wrote. The size is 0 if data is too short.
func VLong(data []byte) (n int64, size int) {
	if len(data) == 0 {
		return 0, 0
	}
	if size = VLongSize(data[0]); size == 1 {
		return int64(int8(data[0])), 1
	}
	if size > len(data) {
		return 0, 0
	}
	for _, b := range data[1:size] {
		n = n<<8 | int64(b)
	}
	if int8(data[0]) < -120 {
		n = ^n
	}
	return n, size
}

// BigInteger reads a big-endian integer in two's complement, of which it keeps the low 128 bits.
func BigInteger(data []byte) (n wide.Int) {
	if len(data) > 0 {
		n = wide.FromInt64(int64(int8(data[0]) >> 7))
	}
	for _, b := range data {
		n = wide.Int{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(b)}
	}
	return n
}

// Timestamp reads what AppendTimestamp wrote. The size is 0 if data is not a timestamp.
func Timestamp(data []byte) (ts wide.Int, size int) {
	if len(data) < 4 {
		return ts, 0
	}
	low := binary.BigEndian.Uint32(data)
	if ts.Hi = int64(low & math.MaxInt32); low <= math.MaxInt32 {
		return ts, 4
	}
	reversed, nanosSize := VLong(data[4:])
	high, highSize := int64(0), 0
	if reversed < 0 {
		if high, highSize = VLong(data[4+nanosSize:]); highSize == 0 {
			return ts, 0
		}
		reversed = ^reversed
	}
	for range 9 {
		ts.Lo, reversed = 10*ts.Lo+uint64(reversed%10), reversed/10
	}
	if ts.Hi |= high << 31; nanosSize == 0 || reversed != 0 {
		return ts, 0
	}
	return ts, 4 + nanosSize + highSize
}
