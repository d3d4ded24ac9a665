package cache

import "math"

// packed is integers, kept as offsets from the least in as few bytes as their range
// allows. Widening them again costs less than fetching eight bytes each from memory.
type packed struct {
	base   int64
	bytes  []uint8
	shorts []uint16
	words  []uint32
	longs  []uint64
}

type (
	integer interface{ int32 | int64 }
	offset  interface {
		uint8 | uint16 | uint32 | uint64
	}
)

// pack packs values, which lie from low to high.
func pack[T integer](values []T, low, high int64) *packed {
	p := &packed{base: low}
	switch span := uint64(high - low); {
	case span <= math.MaxUint8:
		p.bytes = narrow[uint8](values, low)
	case span <= math.MaxUint16:
		p.shorts = narrow[uint16](values, low)
	case span <= math.MaxUint32:
		p.words = narrow[uint32](values, low)
	default:
		p.longs = narrow[uint64](values, low)
	}
	return p
}

func narrow[O offset, T integer](values []T, base int64) []O {
	offsets := make([]O, len(values))
	for i, x := range values {
		offsets[i] = O(int64(x) - base)
	}
	return offsets
}

func (p *packed) size() int64 {
	return int64(len(p.bytes) + 2*len(p.shorts) + 4*len(p.words) + 8*len(p.longs))
}

// unpack widens the values that start at first. With nil rows it fills out. Otherwise
// it widens only those rows: each to its own place, or one after another if dense is set.
func unpack[T integer](out []T, p *packed, first int, rows []int32, dense bool) {
	switch base := T(p.base); {
	case p.bytes != nil:
		widen(out, p.bytes[first:], base, rows, dense)
	case p.shorts != nil:
		widen(out, p.shorts[first:], base, rows, dense)
	case p.words != nil:
		widen(out, p.words[first:], base, rows, dense)
	default:
		widen(out, p.longs[first:], base, rows, dense)
	}
}

func widen[T integer, O offset](out []T, offsets []O, base T, rows []int32, dense bool) {
	switch {
	case rows == nil:
		for len(out) >= 4 && len(offsets) >= 4 {
			out[0], out[1], out[2], out[3] = base+T(offsets[0]), base+T(offsets[1]), base+T(offsets[2]), base+T(offsets[3])
			out, offsets = out[4:], offsets[4:]
		}
		for i := range out {
			out[i] = base + T(offsets[i])
		}
	case dense:
		out = out[:len(rows)]
		for i, row := range rows {
			out[i] = base + T(offsets[row])
		}
	default:
		for _, row := range rows {
			out[row] = base + T(offsets[row])
		}
	}
}
