package orc

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// The kinds of run in version 2 of the integer encoding, by the top two bits of the header.
const (
	shortRepeatRun = iota
	directRun
	patchedRun
	deltaRun
)

// bitWidths are the widths that a header's five bits stand for.
var bitWidths = [32]int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

// widthCode returns the code of the least width that has the given bits, or 32 if there is none.
func widthCode(bits int) int {
	code, _ := slices.BinarySearch(bitWidths[:], bits)
	return code
}

// signedness says whether the integers of a stream are zigzag-encoded.
type signedness bool

const (
	signed   signedness = true
	unsigned signedness = false
)

func (s signedness) decode(x uint64) int64 {
	if s {
		return protowire.DecodeZigZag(x)
	}
	return int64(x)
}

func (s signedness) encode(x int64) uint64 {
	if s {
		return protowire.EncodeZigZag(x)
	}
	return uint64(x)
}

func newIntDecoder(s *stream, encoding int64, sign signedness) *runDecoder[int64] {
	if encoding&usesVersion2 != 0 {
		return &runDecoder[int64]{stream: s, decode: sign.decodeVersion2}
	}
	return &runDecoder[int64]{stream: s, decode: sign.decodeVersion1}
}

func (s signedness) decodeVersion1(in *stream, out []int64) int {
	header := int(int8(in.byte()))
	if header < 0 {
		for i := range -header {
			out[i] = s.decode(in.varint())
		}
		return -header
	}
	step := int64(int8(in.byte()))
	return progression(out[:header+minRepeats], s.decode(in.varint()), step)
}

func progression(out []int64, first, step int64) int {
	for i := range out {
		out[i] = first
		first += step
	}
	return len(out)
}

func (s signedness) decodeVersion2(in *stream, out []int64) int {
	header := int(in.byte())
	if header>>6 == shortRepeatRun {
		return fill(out[:header&7+minRepeats], s.decode(bigEndian(in.take(header>>3&7+1))))
	}
	code := header >> 1 & 31
	out = out[:(header&1<<8|int(in.byte()))+1]
	switch header >> 6 {
	case directRun:
		unpack(in, out, bitWidths[code])
		for i := 0; s && i < len(out); i++ {
			out[i] = protowire.DecodeZigZag(uint64(out[i]))
		}
	case patchedRun:
		decodePatched(in, out, bitWidths[code])
	default:
		decodeDeltas(in, out, s.decode(in.varint()), code)
	}
	return len(out)
}

func bigEndian(bytes []byte) (x uint64) {
	for _, b := range bytes {
		x = x<<8 | uint64(b)
	}
	return x
}

// decodeDeltas reads a run whose steps all have the sign of the first. Code 0 says that they are equal.
func decodeDeltas(in *stream, out []int64, first int64, code int) {
	step := signed.decode(in.varint())
	if code == 0 || len(out) < 2 {
		progression(out, first, step)
		return
	}
	unpack(in, out[2:], bitWidths[code])
	last, direction := first+step, step>>63|1
	out[0], out[1] = first, last
	for i := 2; i < len(out); i++ {
		last += direction * out[i]
		out[i] = last
	}
}

// decodePatched reads offsets from a base, and then the high bits of the few that have any.
func decodePatched(in *stream, out []int64, width int) {
	third, fourth := int(in.byte()), int(in.byte())
	baseSize, patchWidth, gapWidth := third>>5+1, bitWidths[third&31], fourth>>5+1
	base, sign := int64(bigEndian(in.take(baseSize))), int64(1)<<(8*baseSize-1)
	if base&sign != 0 {
		base = -(base &^ sign)
	}
	unpack(in, out, width)
	var room [32]int64
	patches, code := room[:fourth&31], widthCode(patchWidth+gapWidth)
	if code == len(bitWidths) {
		in.fail(errDamaged)
		return
	}
	unpack(in, patches, bitWidths[code])
	var at uint64
	for _, patch := range patches {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(out)) {
			in.fail(errDamaged)
			return
		}
		out[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range out {
		out[i] += base
	}
}

// unpack reads integers of the given width, high bits first.
func unpack(in *stream, out []int64, width int) {
	packed := in.take((len(out)*width + 7) / 8)
	if len(packed) == 0 {
		return
	}
	// Each value is cut from one word, which may reach a little past the run.
	if cap(packed) < len(packed)+8 {
		packed = append(packed[:len(packed):len(packed)], 0, 0, 0, 0, 0, 0, 0, 0)
	}
	packed = packed[:cap(packed)]
	bit, drop := uint(0), uint(64-width)&63
	for i := range out {
		out[i] = int64(binary.BigEndian.Uint64(packed[bit/8:]) << (bit % 8) >> drop)
		bit += uint(width)
	}
}
