package orc

import "hs2d/data/vector"

// runDecoder reads values that are stored in runs of up to maxRunLength.
type runDecoder[T any] struct {
	stream *stream
	// decode reads one run into out, which has room for the longest, and returns its length.
	decode func(s *stream, out []T) int
	spare  [maxRunLength]T
	left   []T // of a run that is in spare
}

const maxRunLength = 512

func (d *runDecoder[T]) read(out []T) {
	for len(out) > 0 && d.stream.err == nil {
		if len(d.left) == 0 && len(out) >= maxRunLength {
			out = out[d.decode(d.stream, out):]
			continue
		}
		if len(d.left) == 0 {
			d.left = d.spare[:d.decode(d.stream, d.spare[:])]
		}
		n := copy(out, d.left)
		out, d.left = out[n:], d.left[n:]
	}
}

func (d *runDecoder[T]) seek(p *positions) {
	d.stream.seek(p)
	d.left = nil
	var skipped [maxRunLength]T
	if n := p.take(d.stream.source); n <= maxRunLength {
		d.read(skipped[:n])
	} else {
		d.stream.fail(errMetadata)
	}
}

// In runs of bytes and of version 1 integers, a header below 128 counts repeats beyond
// minRepeats, and any other is the negated number of literals.
const (
	minRepeats  = 3
	maxRepeats  = 127 + minRepeats
	maxLiterals = 128
)

func newByteDecoder(s *stream) *runDecoder[byte] {
	return &runDecoder[byte]{stream: s, decode: decodeBytes}
}

func decodeBytes(s *stream, out []byte) int {
	header := int(int8(s.byte()))
	if header < 0 {
		return copy(out, s.take(-header))
	}
	return fill(out[:header+minRepeats], s.byte())
}

func fill[T any](out []T, value T) int {
	for i := range out {
		out[i] = value
	}
	return len(out)
}

// bitDecoder reads booleans, which are packed into runs of bytes from the high bit down.
type bitDecoder struct {
	bytes  *runDecoder[byte]
	packed []byte
	// used is how many bits of last have been read, or 0 if it is not in use.
	used int
	last byte
}

func (d *bitDecoder) read(out []bool) {
	first := vector.Bit(d.used > 0)
	end := d.used + len(out)
	d.packed = vector.Sized(d.packed, max((end+7)/8, 1))
	d.packed[0] = d.last
	d.bytes.read(d.packed[first:max((end+7)/8, first)])
	for i := range out {
		bit := uint(d.used + i)
		out[i] = d.packed[bit/8]<<(bit%8)&0x80 != 0
	}
	d.used, d.last = end%8, d.packed[len(d.packed)-1]
}

func (d *bitDecoder) seek(p *positions) {
	d.bytes.seek(p)
	d.used = 0
	var skipped [8]bool
	d.read(skipped[:min(p.take(d.bytes.stream.source), 8)])
}
