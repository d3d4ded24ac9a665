//go:build !purego

package codec

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"
)

// Decompressing Snappy is most of the work of scanning a Parquet file. Columns compress into
// very short elements, a literal or a copy each, of a kind that no processor can predict, and
// each must be decoded to find the next. The decoder here does not branch on the kind, and
// works out beforehand, for every byte at once, where the element after next would start if
// one started there. It then takes two elements in each step.
const (
	// snappySlack is the spare capacity that it needs behind both input and output.
	snappySlack = 128
	snappyPiece = 2048
	// The longest copy and literal of a quick step.
	quickCopy, quickLiteral = 16, 15
)

// snappyTag says how to take the quick step for an element with some first byte. The offset
// of a copy is the next two bytes under mask, plus base. An offset below the length calls for
// the general step, so a literal has its length as base, and a long element has 0.
type snappyTag struct {
	mask, base   uint16
	length, size uint8 // of the element's output, and of the element
	_            uint16
}

var snappyTags = func() (tags [256]snappyTag) {
	for tag := range tags {
		length := uint8(tag>>2 + 1)
		switch kind := tag & 3; {
		case kind == 0 && length <= quickLiteral:
			tags[tag] = snappyTag{base: uint16(length), length: length, size: 1 + length}
		case kind == 1:
			tags[tag] = snappyTag{mask: 0xff, base: uint16(tag >> 5 << 8), length: uint8(tag>>2&7 + 4), size: 2}
		case kind == 2 && length <= quickCopy:
			tags[tag] = snappyTag{mask: 0xffff, length: length, size: 3}
		default:
			tags[tag] = snappyTag{length: length}
		}
	}
	return tags
}()

// snappyPieceAVX2 decodes the elements that start in the piece of src at from, into dst at to.
// It returns where it got to in both. For damage, or a copy with a four-byte offset, which no
// common writer makes, it returns a position beyond src.
//
//go:noescape
func snappyPieceAVX2(dst, src []byte, to, from int, tags *[256]snappyTag, jumps *[snappyPiece]uint8) (newTo, newFrom int)

// decodeSnappyQuickly reports whether it could decode a block that fills dst exactly.
func decodeSnappyQuickly(dst, src []byte) bool {
	if !cpu.X86.HasAVX2 || cap(src)-len(src) < snappySlack || cap(dst)-len(dst) < snappySlack {
		return false
	}
	var jumps [snappyPiece]uint8
	to := 0
	_, from := binary.Uvarint(src)
	for from > 0 && from < len(src) {
		to, from = snappyPieceAVX2(dst, src, to, from, &snappyTags, &jumps)
	}
	return from == len(src) && to == len(dst)
}
