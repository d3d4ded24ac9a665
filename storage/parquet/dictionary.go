package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// dictionary numbers the different PLAIN values of a chunk.
type dictionary struct {
	plain  []byte   // the values, as the dictionary page has them
	starts []uint32 // where each is in plain
	// keys has a value of up to eight bytes itself, and the hash of a longer one.
	keys []uint64
	// slots is an open-addressed table of codes plus one. It is at most a quarter full.
	slots []int32
	shift uint
}

var hashSeed = maphash.MakeSeed()

func (d *dictionary) reset() {
	d.plain, d.starts, d.keys = d.plain[:0], d.starts[:0], d.keys[:0]
	clear(d.slots)
}

func (d *dictionary) size() int {
	return cap(d.plain) + 4*cap(d.starts) + 8*cap(d.keys) + 4*cap(d.slots)
}

func (d *dictionary) home(key uint64) int {
	const multiplier = 0x9e3779b97f4a7c15
	return int((key ^ key>>29) * multiplier >> (d.shift & 63))
}

// encode appends the code of each value in plain. A width of 0 stands for byte arrays.
func (d *dictionary) encode(codes []int32, plain []byte, width int) []int32 {
	if d.slots == nil {
		d.rehash(6)
	}
	for plain = slices.Grow(plain, 8); len(plain) > 0; {
		size := width
		if width == 0 {
			size = 4 + int(binary.LittleEndian.Uint32(plain))
		}
		var key uint64
		exact := width > 0 && width <= 8
		if size <= 8 {
			key = binary.LittleEndian.Uint64(plain[:8]) << (uint(64-8*size) & 63) >> (uint(64-8*size) & 63)
		} else {
			key = maphash.Bytes(hashSeed, plain[:size])
		}
		slot, code := d.home(key), int32(0)
		for ; ; slot = (slot + 1) & (len(d.slots) - 1) {
			if code = d.slots[slot] - 1; code < 0 {
				code = d.insert(slot, key, plain[:size])
				break
			}
			if d.keys[code] == key && (exact || bytes.HasPrefix(d.plain[d.starts[code]:], plain[:size])) {
				break
			}
		}
		codes, plain = append(codes, code), plain[size:]
	}
	return codes
}

func (d *dictionary) insert(slot int, key uint64, value []byte) int32 {
	d.keys, d.starts, d.plain = append(d.keys, key), append(d.starts, uint32(len(d.plain))), append(d.plain, value...)
	if d.slots[slot] = int32(len(d.keys)); 4*len(d.keys) > len(d.slots) {
		d.rehash(64 - d.shift + 1)
	}
	return int32(len(d.keys) - 1)
}

func (d *dictionary) rehash(bits uint) {
	d.slots, d.shift = make([]int32, 1<<bits), 64-bits
	for code, key := range d.keys {
		slot := d.home(key)
		for d.slots[slot] != 0 {
			slot = (slot + 1) & (len(d.slots) - 1)
		}
		d.slots[slot] = int32(code + 1)
	}
}

// expand appends the values that codes stand for.
func (d *dictionary) expand(dst []byte, codes []int32) []byte {
	for _, code := range codes {
		end := len(d.plain)
		if int(code)+1 < len(d.starts) {
			end = int(d.starts[code+1])
		}
		dst = append(dst, d.plain[d.starts[code]:end]...)
	}
	return dst
}
