package vector

import (
	"encoding/binary"
	"io"
	"unsafe"

	"hs2d/data/types"
)

// Encode appends the batch to buf. The form is the vectors' own memory, for
// temporary files that this process reads back, and is not for storage.
func (b *Batch) Encode(buf []byte) []byte {
	buf = binary.AppendUvarint(buf, uint64(b.Len))
	for _, column := range b.Columns {
		if column.Dict != nil || column.borrowed || column.Type.IsComplex() {
			column = column.Clone() // drops the bytes and elements that no row uses
		}
		buf = column.encode(buf)
	}
	return buf
}

func (v *Vector) encode(buf []byte) []byte {
	buf = binary.AppendUvarint(buf, uint64(v.Len))
	buf = encodeSlice(buf, v.Nulls)
	switch v.Type.Layout() {
	case types.Bools:
		return encodeSlice(buf, v.Bools)
	case types.Ints:
		return encodeSlice(buf, v.Ints)
	case types.Floats:
		return encodeSlice(buf, v.Floats)
	case types.Wides:
		return encodeSlice(buf, v.Wides)
	case types.Strings:
		return encodeSlice(encodeSlice(buf, v.Spans), v.Bytes)
	case types.Lists:
		buf = encodeSlice(buf, v.Spans)
	}
	for _, child := range v.Children {
		buf = child.encode(buf)
	}
	return buf
}

func encodeSlice[T any](buf []byte, s []T) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(s))), memoryOf(s)...)
}

func memoryOf[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

// Decode replaces the rows of b, which has the encoded batch's types, with a copy
// of those that Encode wrote to buf.
func (b *Batch) Decode(buf []byte) error {
	d := decoder{rest: buf}
	b.Len = d.count()
	for _, column := range b.Columns {
		column.Reset(0)
		d.vector(column)
	}
	return d.err
}

type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.err = io.ErrUnexpectedEOF
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

func (d *decoder) vector(v *Vector) {
	v.Len, v.Nulls = d.count(), nil
	if v.spareNulls = decodeSlice(d, v.spareNulls); len(v.spareNulls) > 0 {
		v.Nulls = v.spareNulls
	}
	switch v.Type.Layout() {
	case types.Bools:
		v.Bools = decodeSlice(d, v.Bools)
	case types.Ints:
		v.Ints = decodeSlice(d, v.Ints)
	case types.Floats:
		v.Floats = decodeSlice(d, v.Floats)
	case types.Wides:
		v.Wides = decodeSlice(d, v.Wides)
	case types.Strings:
		v.Spans = decodeSlice(d, v.Spans)
		v.Bytes = decodeSlice(d, v.Bytes)
	case types.Lists:
		v.Spans = decodeSlice(d, v.Spans)
	}
	for _, child := range v.Children {
		d.vector(child)
	}
}

func decodeSlice[T any](d *decoder, s []T) []T {
	s = Sized(s, d.count())
	memory := memoryOf(s)
	copied := copy(memory, d.rest)
	if copied < len(memory) {
		d.err = io.ErrUnexpectedEOF
	}
	d.rest = d.rest[copied:]
	return s
}
