package orc

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"

	"hs2d/data/decimal"
	"hs2d/data/javatime"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/data/wide"
)

// primitives returns the decode function of a column that has no children.
func (d *columnDecoder) primitives() func(n int) {
	out := &d.dense
	var fill func()
	switch t := d.stored; {
	case t.Layout() == types.Strings && d.encoding.kind&usesDictionary != 0:
		return d.codedStrings()
	case t.Layout() == types.Strings:
		data := indexed(d, d.open(dataStream))
		lengths := d.ints(lengthStream, unsigned)
		fill = func() { d.readStrings(out, data, lengths) }
	case t.Kind == types.KindBoolean:
		data := d.bits(dataStream)
		fill = func() { data.read(out.Bools) }
	case t.Kind == types.KindTinyInt:
		read := d.tinyInts()
		fill = func() { read(out.Ints) }
	case t.IsFloating():
		data := indexed(d, d.open(dataStream))
		fill = func() { readFloats(out, data) }
	case t.Kind == types.KindDecimal && !d.narrowRuns:
		data := indexed(d, d.open(dataStream))
		scales := d.ints(secondaryStream, signed)
		fill = func() { readDecimals(out, data, d.next(scales, out.Len)) }
	case t.Layout() == types.Wides:
		fill = d.timestamps()
	default:
		if d.narrowRuns {
			d.encoding.kind = usesVersion2
		}
		data := d.ints(dataStream, signed)
		fill = func() {
			data.read(out.Ints)
			for i := 0; d.hybrid && t.Kind == types.KindDate && i < len(out.Ints); i++ {
				out.Ints[i] = value.FromHybridDays(out.Ints[i])
			}
		}
	}
	return func(n int) {
		out.Reset(n)
		fill()
	}
}

func (d *columnDecoder) tinyInts() func(out []int64) {
	data := indexed(d, newByteDecoder(d.open(dataStream)))
	var bytes []byte
	return func(out []int64) {
		bytes = vector.Sized(bytes, len(out))
		data.read(bytes)
		for i, b := range bytes {
			out[i] = int64(int8(b))
		}
	}
}

func readFloats(out *vector.Vector, data *stream) {
	size := value.FloatBits(out.Type) / 8
	bytes := data.take(size * out.Len)
	for i := range len(bytes) / size {
		if size == 4 {
			out.Floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(bytes[4*i:])))
		} else {
			out.Floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(bytes[8*i:]))
		}
	}
}

func (d *columnDecoder) readStrings(out *vector.Vector, data *stream, lengths *runDecoder[int64]) {
	out.Borrow(data.take(d.spans(out.Spans, lengths, maxRun)))
	for i := 0; out.Type.Kind == types.KindChar && d.source.err == nil && i < out.Len; i++ {
		out.Spans[i].Len = uint32(len(value.Fit(out.BytesAt(i), out.Type)))
	}
}

func (d *columnDecoder) codedStrings() func(int) {
	codes := d.ints(dataStream, unsigned)
	dictionary := d.stripe.dictionaries.get(d.source, d.id, func() *vector.Vector {
		entries := vector.New(d.stored, 0)
		data, lengths := d.open(dictionaryStream), newIntDecoder(d.open(lengthStream), d.encoding.kind, unsigned)
		// In steps, so that memory follows what the file has and not what it claims.
		for step := vector.New(d.stored, 0); int64(entries.Len) < d.encoding.dictionarySize; entries.Append(step) {
			step.Reset(int(min(d.encoding.dictionarySize-int64(entries.Len), 1<<16)))
			if d.readStrings(step, data, lengths); d.source.err != nil {
				break
			}
		}
		return entries
	})
	return func(n int) {
		d.dense.ResetCoded(dictionary, n)
		var highest uint64
		for i, code := range d.next(codes, n) {
			d.dense.Codes[i], highest = int32(code), max(highest, uint64(code))
		}
		if n > 0 && highest >= uint64(dictionary.Len) {
			d.source.fail(errDamaged)
		}
	}
}

// maxDecimalSize is the bytes of a 128-bit varint.
const maxDecimalSize = 19

// readDecimals reads zigzag varints, each of which has a scale of its own.
func readDecimals(out *vector.Vector, data *stream, scales []int64) {
	const perPeek = 256
	for i := 0; i < len(scales) && data.err == nil; {
		bytes := data.peek(perPeek * maxDecimalSize)
		for end := min(i+perPeek, len(scales)); i < end; i++ {
			size := readNarrowDecimal(out, i, bytes, scales[i])
			if size == 0 {
				size = readAnyDecimal(out, i, bytes, scales[i])
			}
			if size == 0 {
				data.fail(errDamaged)
				return
			}
			bytes = bytes[size:]
		}
		data.unread = bytes
	}
}

// readNarrowDecimal decodes a varint of up to eight bytes with no branch on its length,
// and returns its size, or 0 if the value is not that simple.
func readNarrowDecimal(out *vector.Vector, i int, bytes []byte, scale int64) int {
	const maxShift = 2 // 56 bits times 100 cannot overflow
	shift := uint64(int64(out.Type.Scale) - scale)
	if len(bytes) < 8 || shift > maxShift || i >= len(out.Ints) {
		return 0
	}
	word := binary.LittleEndian.Uint64(bytes)
	ends := ^word & 0x8080808080808080
	word &= ends ^ (ends - 1)
	word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
	word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
	word = word&0x000000000fffffff | word&0x0fffffff00000000>>4
	x, limit := signed.decode(word)*decimal.NarrowPow10(int(shift)), decimal.NarrowPow10(out.Type.Precision)
	if ends == 0 || x >= limit || x <= -limit {
		return 0
	}
	out.Ints[i] = x
	return bits.TrailingZeros64(ends)/8 + 1
}

func readAnyDecimal(out *vector.Vector, i int, bytes []byte, scale int64) int {
	var hi, lo uint64
	for n, b := range bytes[:min(len(bytes), maxDecimalSize)] {
		part, shift := uint64(b&0x7f), uint(7*n)
		lo |= part << shift
		hi |= part<<(shift-64) | part>>(64-shift) // a shift that wraps round gives 0
		if b < 0x80 {
			sign := -(lo & 1)
			x := wide.Int{Hi: int64(hi>>1 ^ sign), Lo: (lo>>1 | hi<<63) ^ sign}
			x, ok := decimal.Convert(x, int(min(max(scale, -2*types.MaxPrecision), 2*types.MaxPrecision)), out.Type)
			decimal.Set(out, i, x, ok)
			return n + 1
		}
	}
	return 0
}

const (
	nanosPerSecond = 1_000_000_000
	nanosPerMilli  = 1_000_000
)

func (d *columnDecoder) timestamps() func() {
	seconds, nanos := d.ints(dataStream, signed), d.ints(secondaryStream, unsigned)
	zone := javatime.NewZone(time.UTC)
	if d.stored.Kind == types.KindTimestamp {
		zone = d.stripe.writerZone()
	}
	base := zone.Instant(timestampBase)
	return func() {
		out := d.dense.Wides
		for i, coded := range d.next(nanos, len(out)) {
			// The low bits count the zeros that were cut off, less one.
			out[i].Lo = uint64(coded >> 3 * decimal.NarrowPow10(int(coded&7)+vector.Bit(coded&7 != 0)))
		}
		for i, stored := range d.next(seconds, len(out)) {
			instant, fraction := stored+base, int64(out[i].Lo)
			if instant < 0 && fraction >= nanosPerMilli {
				instant-- // Java's writer rounds milliseconds towards zero
			}
			out[i] = value.Timestamp(instant+zone.Offset(instant), fraction)
			if d.hybrid {
				out[i].Hi = value.RebaseSeconds(out[i].Hi, value.FromHybridDays)
			}
		}
	}
}
