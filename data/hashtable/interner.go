package hashtable

import (
	"encoding/binary"
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// Missing is the number of a key that is not there.
const Missing = -1

// Interner numbers distinct byte strings from 0.
type Interner struct {
	// Values holds the strings by number.
	Values *vector.Vector
	// A slot has 32 bits of hash above a number plus one, so most mismatches never
	// touch the string, and growing needs no hashing.
	slots []uint64
	salts []uint32 // those 32 bits, by number
}

// NewInterner returns an empty interner whose Values have the given string type.
func NewInterner(t *types.Type) *Interner {
	return &Interner{Values: vector.New(t, 0), slots: make([]uint64, 64)}
}

// Intern returns the number of text, which it adds if it is new.
func (t *Interner) Intern(text []byte) int32 {
	salt := saltOf(text)
	id, free := t.find(text, salt)
	if id == Missing {
		return t.add(text, salt, free)
	}
	return id
}

func saltOf(text []byte) uint32 { return uint32(hashBytes(text) >> 32) }

// find returns the number of text, or Missing and the slot where it belongs.
func (t *Interner) find(text []byte, salt uint32) (id int32, free uint32) {
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for i := salt & mask; ; i = (i + 1) & mask {
		slot := slots[i]
		if slot == 0 {
			return Missing, i
		}
		if id := int32(slot) - 1; uint32(slot>>32) == salt {
			if span := t.Values.Spans[id]; string(t.Values.Bytes[span.Start:span.End()]) == string(text) {
				return id, i
			}
		}
	}
}

func (t *Interner) add(text []byte, salt, free uint32) int32 {
	v := t.Values
	v.Spans = append(withRoom(v.Spans, 1), vector.SpanOf(len(v.Bytes), len(v.Bytes)+len(text)))
	v.Bytes = append(withRoom(v.Bytes, len(text)), text...)
	v.Len++
	t.salts = append(withRoom(t.salts, 1), salt)
	t.slots[free] = uint64(salt)<<32 | uint64(v.Len)
	if 2*v.Len > len(t.slots) {
		t.grow()
	}
	return int32(v.Len - 1)
}

// withRoom doubles s if n more elements do not fit, where append would add a quarter.
func withRoom[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, max(n, len(s)))
	}
	return s
}

func (t *Interner) grow() {
	old := t.slots
	t.slots = make([]uint64, 4*len(old))
	mask := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for t.slots[i] != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = slot
	}
}

// Size returns the bytes in use.
func (t *Interner) Size() int64 {
	return t.Values.Size() + 8*int64(len(t.slots)) + 4*int64(cap(t.salts))
}

// appendValue spells row i so that values have the same bytes if they compare equal.
func appendValue(buf []byte, v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(buf, 0)
	}
	buf = append(buf, 1)
	switch v.Type.Layout() {
	case types.Wides:
		return binary.LittleEndian.AppendUint64(binary.AppendVarint(buf, v.Wides[i].Hi), v.Wides[i].Lo)
	case types.Strings:
		text := v.BytesAt(i)
		return append(binary.AppendUvarint(buf, uint64(len(text))), text...)
	case types.Lists:
		span := v.Spans[i]
		buf = binary.AppendUvarint(buf, uint64(span.Len))
		for element := span.Start; element < span.End(); element++ {
			buf = appendChildren(buf, v, int(element))
		}
		return buf
	case types.Structs:
		if v.Type.Kind == types.KindUnion {
			tag := v.Tags()[i]
			return appendValue(binary.AppendVarint(buf, tag), v.Children[tag], i)
		}
		return appendChildren(buf, v, i)
	}
	return binary.LittleEndian.AppendUint64(buf, hashValue(v, i)) // one word is its own hash
}

func appendChildren(buf []byte, v *vector.Vector, i int) []byte {
	for _, child := range v.Children {
		buf = appendValue(buf, child, i)
	}
	return buf
}
