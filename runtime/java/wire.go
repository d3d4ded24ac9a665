package java

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"hs2d/data/decimal"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/data/wide"
)

// A value is a byte that is 0 for NULL, and otherwise goes on by its layout: a byte; eight
// bytes; sixteen, as for every decimal; a length and the bytes; a length and the elements,
// or keys and values by turns; the fields; or a union's tag and its alternative.

// output is a request that is being written.
type output []byte

func (o *output) number(n int) { *o = binary.BigEndian.AppendUint32(*o, uint32(n)) }

func (o *output) long(n uint64) { *o = binary.BigEndian.AppendUint64(*o, n) }

func (o *output) text(s string) {
	o.number(len(s))
	*o = append(*o, s...)
}

func (o *output) flag(b bool) { *o = append(*o, byte(vector.Bit(b))) }

func (o *output) numbers(list []int32) {
	o.number(len(list))
	for _, n := range list {
		o.number(int(n))
	}
}

// columns writes each vector behind its length, so that the JVM can walk them side by side.
func (o *output) columns(vectors ...*vector.Vector) {
	for _, v := range vectors {
		o.number(0)
		start := len(*o)
		for i := range v.Len {
			o.value(v, i)
		}
		binary.BigEndian.PutUint32((*o)[start-lengthSize:], uint32(len(*o)-start))
	}
}

func (o *output) value(v *vector.Vector, i int) {
	if o.flag(!v.IsNull(i)); v.IsNull(i) {
		return
	}
	switch layout := v.Type.Layout(); {
	case layout == types.Strings:
		o.text(v.StringAt(i))
	case v.Type.Kind == types.KindDecimal:
		o.wide(decimal.At(v, i))
	case layout == types.Ints:
		o.long(uint64(v.Ints[i]))
	case layout == types.Floats:
		o.long(math.Float64bits(v.Floats[i]))
	case layout == types.Bools:
		o.flag(v.Bools[i])
	case layout == types.Wides:
		o.wide(v.Wides[i])
	case layout == types.Lists:
		span := v.Spans[i]
		o.number(int(span.Len))
		for row := span.Start; row < span.End(); row++ {
			for _, child := range v.Children {
				o.value(child, int(row))
			}
		}
	case v.Type.Kind == types.KindUnion:
		tag := int(v.Tags()[i])
		o.number(tag)
		o.value(v.Children[tag], i)
	default:
		for _, child := range v.Children {
			o.value(child, i)
		}
	}
}

func (o *output) wide(x wide.Int) {
	o.long(uint64(x.Hi))
	o.long(x.Lo)
}

// input is a reply that is being read. After an error it gives zeros.
type input struct {
	rest []byte
	err  error
}

func (in *input) take(n int) []byte {
	if n > len(in.rest) {
		in.rest, in.err = nil, io.ErrUnexpectedEOF
		return make([]byte, min(n, 8))
	}
	taken := in.rest[:n]
	in.rest = in.rest[n:]
	return taken
}

func (in *input) flag() bool { return in.take(1)[0] != 0 }

func (in *input) number() int { return int(binary.BigEndian.Uint32(in.take(4))) }

// below reads a number that must be less than limit.
func (in *input) below(limit int) int {
	n := in.number()
	if n >= limit {
		in.err = errors.New("a number is out of range")
		return 0
	}
	return n
}

func (in *input) long() uint64 { return binary.BigEndian.Uint64(in.take(8)) }

func (in *input) wide() wide.Int { return wide.Int{Hi: int64(in.long()), Lo: in.long()} }

func (in *input) text() string { return string(in.take(in.number())) }

// column sets every row of v, which has been Reset.
func (in *input) column(v *vector.Vector) {
	for i := range v.Len {
		in.value(v, i)
	}
}

func (in *input) value(v *vector.Vector, i int) {
	if !in.flag() {
		setNull(v, i)
		return
	}
	switch layout := v.Type.Layout(); {
	case layout == types.Strings:
		v.SetBytes(i, in.take(in.number()))
	case v.Type.Kind == types.KindDecimal:
		decimal.Set(v, i, in.wide(), true)
	case layout == types.Ints:
		v.Ints[i] = int64(in.long())
	case layout == types.Floats:
		v.Floats[i] = math.Float64frombits(in.long())
	case layout == types.Bools:
		v.Bools[i] = in.flag()
	case layout == types.Wides:
		v.Wides[i] = in.wide()
	case layout == types.Lists:
		count, first := in.below(len(in.rest)), v.Children[0].Len
		v.Spans[i] = vector.SpanOf(first, first+count)
		for range count {
			for _, child := range v.Children {
				in.value(child, child.Grow(1))
			}
		}
	case v.Type.Kind == types.KindUnion:
		tag := in.below(len(v.Type.Children))
		v.Tags()[i] = int64(tag)
		for other, child := range v.Children[:len(v.Type.Children)] {
			if other != tag {
				setNull(child, i)
			}
		}
		in.value(v.Children[tag], i)
	default:
		for _, child := range v.Children {
			in.value(child, i)
		}
	}
}

// setNull makes a row NULL, with the fields of a struct.
func setNull(v *vector.Vector, i int) {
	v.SetNull(i)
	if v.Type.Layout() == types.Structs {
		for _, child := range v.Children[:len(v.Type.Children)] {
			setNull(child, i)
		}
	}
}
