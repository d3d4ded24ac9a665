package orc

import (
	"slices"

	"hs2d/data/vector"
	"hs2d/storage/codec"
)

// appendChunks compresses raw onto out, and also returns where each chunk starts in what it added.
func (c compression) appendChunks(out, raw []byte) (_ []byte, starts []int64, err error) {
	if c.codec == codec.None {
		return append(out, raw...), nil, nil
	}
	first := len(out)
	for block := range slices.Chunk(raw, c.blockSize) {
		at := len(out)
		starts = append(starts, int64(at-first))
		if out, err = c.codec.Compress(append(out, 0, 0, 0), block); err != nil {
			return nil, nil, err
		}
		header := (len(out) - at - chunkHeaderSize) << 1
		if header>>1 >= len(block) {
			out, header = append(out[:at+chunkHeaderSize], block...), len(block)<<1|1
		}
		out[at], out[at+1], out[at+2] = byte(header), byte(header>>8), byte(header>>16)
	}
	return out, append(starts, int64(len(out)-first)), nil
}

// area is the index or the data of a stripe that is being written.
type area struct {
	bytes   []byte
	streams message // their entries in the stripe's footer
}

// columnEncoder writes the streams of one column of a stripe.
type columnEncoder struct {
	*writer
	id int
	// groups has the first value of each row group, and then the number of values.
	groups    []int
	positions [][]int64 // for each row group
}

// addStream compresses a stream into an area, and returns where its chunks start.
func (e *columnEncoder) addStream(to *area, kind int, raw []byte) (starts []int64) {
	before := len(to.bytes)
	if e.err == nil {
		to.bytes, starts, e.err = e.appendChunks(to.bytes, raw)
	}
	entry := message{}.count(streamKindField, int64(kind)).count(streamColumn, int64(e.id)).count(streamSize, int64(len(to.bytes)-before))
	to.streams = to.streams.bytes(stripeStreams, entry)
	return starts
}

// stream writes a stream that the row index points into. Each row group starts afresh, so
// that no position is within a run; inner returns the rest of a group's position.
func (e *columnEncoder) stream(kind int, encode func(out []byte, from, to int) []byte, inner func(from int) []int64) {
	offsets := make([]int, len(e.positions))
	e.raw = e.raw[:0]
	for group := range offsets {
		offsets[group] = len(e.raw)
		e.raw = encode(e.raw, e.groups[group], e.groups[group+1])
	}
	starts := e.addStream(&e.data, kind, e.raw)
	for group := 0; group < len(offsets) && e.err == nil; group++ {
		position := []int64{int64(offsets[group])}
		if starts != nil {
			position = []int64{starts[offsets[group]/e.blockSize], int64(offsets[group] % e.blockSize)}
		}
		e.positions[group] = slices.Concat(e.positions[group], position, inner(e.groups[group]))
	}
}

func notInRuns(int) []int64 { return nil }

func atRunStart(int) []int64 { return []int64{0} }

func (e *columnEncoder) appendInts(out []byte, values []int64, sign signedness) []byte {
	if e.version2 {
		return sign.appendVersion2(out, values)
	}
	return sign.appendVersion1(out, values)
}

func (e *columnEncoder) ints(kind int, values []int64, sign signedness) {
	e.stream(kind, func(out []byte, from, to int) []byte { return e.appendInts(out, values[from:to], sign) }, atRunStart)
}

func (e *columnEncoder) tinyInts(values []int64) {
	bytes := make([]byte, len(values))
	for i, x := range values {
		bytes[i] = byte(x)
	}
	e.stream(dataStream, func(out []byte, from, to int) []byte { return appendByteRuns(out, bytes[from:to]) }, atRunStart)
}

// bits writes whether each flag is want. A byte that two row groups share goes with the later.
func (e *columnEncoder) bits(kind int, flags []bool, want bool) {
	packed := make([]byte, (len(flags)+7)/8)
	for i, flag := range flags {
		packed[i/8] |= byte(vector.Bit(flag == want) << (7 - i%8))
	}
	groupsLeft := len(e.positions)
	e.stream(kind, func(out []byte, from, to int) []byte {
		if groupsLeft--; groupsLeft == 0 {
			return appendByteRuns(out, packed[from/8:])
		}
		return appendByteRuns(out, packed[from/8:to/8])
	}, func(from int) []int64 { return []int64{0, int64(from % 8)} })
}
