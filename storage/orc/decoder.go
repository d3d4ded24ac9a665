package orc

import (
	"hs2d/data/types"
	"hs2d/data/vector"
)

// maxElements is the most list elements that one window may have in a column.
const maxElements = 1 << 26

type seeker interface{ seek(*positions) }

// columnDecoder decodes one column of a stripe, with the columns beneath it.
type columnDecoder struct {
	*reader
	*binding
	encoding encoding
	present  *bitDecoder // nil if no value is NULL
	// decode fills dense with the next n values that are not NULL.
	decode func(n int)
	// parts are the column's decoders, in the order of their positions in the row index.
	parts  []seeker
	nested []*columnDecoder // nil for a field that the file lacks

	dense, spread vector.Vector
	flags         []bool
	rows          []int32
	numbers       []int64
}

func (r *reader) newDecoder(b *binding) *columnDecoder {
	d := &columnDecoder{reader: r, binding: b, dense: vector.Vector{Type: b.stored}, spread: vector.Vector{Type: b.stored}}
	if b.id < len(r.stripe.encodings) {
		d.encoding = r.stripe.encodings[b.id]
	} else {
		r.source.fail(errMetadata)
	}
	if _, ok := r.stripe.streams[streamName{b.id, presentStream}]; ok {
		d.present = d.bits(presentStream)
	}
	d.nested = make([]*columnDecoder, len(b.children))
	for i, child := range b.children {
		if child != nil {
			d.nested[i] = r.newDecoder(child)
		}
	}
	switch b.stored.Kind {
	case types.KindArray, types.KindMap:
		d.decode = d.lists()
	case types.KindStruct:
		d.decode = d.structs()
	case types.KindUnion:
		d.decode = d.unions()
	default:
		d.decode = d.primitives()
	}
	return d
}

func (d *columnDecoder) open(kind int) *stream {
	return d.source.open(d.stripe.streams[streamName{d.id, kind}])
}

// indexed notes a decoder that has positions in the row index.
func indexed[S seeker](d *columnDecoder, part S) S {
	d.parts = append(d.parts, part)
	return part
}

func (d *columnDecoder) bits(kind int) *bitDecoder {
	return indexed(d, &bitDecoder{bytes: newByteDecoder(d.open(kind))})
}

func (d *columnDecoder) ints(kind int, sign signedness) *runDecoder[int64] {
	return indexed(d, newIntDecoder(d.open(kind), d.encoding.kind, sign))
}

// seek moves to the start of a row group.
func (d *columnDecoder) seek(group int64) {
	if len(d.parts) > 0 {
		index := d.stripe.index(d.source, d.id)
		if group >= int64(len(index)) {
			d.source.fail(errMetadata)
			return
		}
		at := index[group].positions
		for _, part := range d.parts {
			part.seek(&at)
		}
	}
	for _, child := range d.nested {
		if child != nil {
			child.seek(group)
		}
	}
}

// read returns the next n values. They are not to be used if the source has failed.
func (d *columnDecoder) read(n int) *vector.Vector {
	count := n
	if d.present != nil {
		d.flags, d.rows, count = vector.Sized(d.flags, n), vector.Sized(d.rows, n), 0
		d.present.read(d.flags)
		for i, present := range d.flags {
			d.rows[i] = int32(count | (vector.Bit(present) - 1))
			count += vector.Bit(present)
		}
	}
	if d.decode(count); count == n || d.source.err != nil {
		return &d.dense
	}
	d.spread.GatherOrNull(&d.dense, d.rows)
	return &d.spread
}

// readChild returns the next n values of a column beneath, flat.
func (d *columnDecoder) readChild(i, n int) *vector.Vector {
	if d.nested[i] == nil || d.source.err != nil {
		return vector.Null(d.stored.Children[i], n)
	}
	v := d.nested[i].read(n)
	if d.source.err != nil {
		return v
	}
	return v.Flat(nil)
}

// next reads n integers into the decoder's scratch space.
func (d *columnDecoder) next(from *runDecoder[int64], n int) []int64 {
	d.numbers = vector.Sized(d.numbers, n)
	from.read(d.numbers)
	return d.numbers
}

// spans lays runs of the next lengths end to end, and returns their total.
func (d *columnDecoder) spans(out []vector.Span, lengths *runDecoder[int64], limit uint64) int {
	var total uint64
	for i, length := range d.next(lengths, len(out)) {
		out[i] = vector.Span{Start: uint32(total), Len: uint32(length)}
		total += min(uint64(length), limit+1)
	}
	if total > limit || d.source.err != nil {
		d.source.fail(errDamaged)
		return 0
	}
	return int(total)
}

func (d *columnDecoder) lists() func(int) {
	lengths := d.ints(lengthStream, unsigned)
	d.dense.Children = make([]*vector.Vector, len(d.nested))
	return func(n int) {
		d.dense.Len, d.dense.Spans = n, vector.Sized(d.dense.Spans, n)
		total := d.spans(d.dense.Spans, lengths, maxElements)
		for i := range d.nested {
			d.dense.Children[i] = d.readChild(i, total)
		}
	}
}

func (d *columnDecoder) structs() func(int) {
	d.dense.Children = make([]*vector.Vector, len(d.nested))
	return func(n int) {
		d.dense.Len = n
		for i := range d.nested {
			d.dense.Children[i] = d.readChild(i, n)
		}
	}
}

func (d *columnDecoder) unions() func(int) {
	readTags := d.tinyInts()
	var rows []int32
	return func(n int) {
		d.dense.Reset(n)
		tags := d.dense.Tags()
		readTags(tags)
		rows = vector.Sized(rows, n)
		total := 0
		for alternative := range d.nested {
			count := 0
			for i, tag := range tags {
				if rows[i] = -1; tag == int64(alternative) {
					rows[i], count = int32(count), count+1
				}
			}
			if values := d.readChild(alternative, count); d.source.err == nil {
				d.dense.Children[alternative].GatherOrNull(values, rows)
			}
			total += count
		}
		if total < n {
			d.source.fail(errDamaged)
		}
	}
}
