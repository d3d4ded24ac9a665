package vector

import (
	"slices"

	"hs2d/data/types"
	"hs2d/data/wide"
)

// Span is a run of bytes, or of a child vector's rows. Spans of one vector may
// overlap, leave gaps and come in any order.
type Span struct {
	Start, Len uint32
}

// End returns the position after the run.
func (s Span) End() uint32 { return s.Start + s.Len }

// Vector is a column of Len values.
type Vector struct {
	Type *types.Type
	Len  int
	// Nulls marks the NULL rows. It may be nil if there are none.
	Nulls []bool

	Bools    []bool
	Ints     []int64
	Floats   []float64
	Wides    []wide.Int
	Spans    []Span
	Bytes    []byte
	Children []*Vector

	// If Dict is set, row i is row Codes[i] of Dict, and Spans and Bytes are unused.
	// Only the Strings layout is coded, and never in a child or in Dict itself.
	// Nulls alone says which rows are NULL. Dict's entries need not be distinct.
	Dict  *Vector
	Codes []int32

	spareNulls []bool
	spareRows  []int32
	borrowed   bool // Bytes, or a list's Children, belong to somebody else
}

// New returns a vector of n zero values. Rows of void are NULL.
func New(t *types.Type, n int) *Vector {
	v := &Vector{Type: t}
	v.Reset(n)
	return v
}

// Null returns a vector of n NULLs.
func Null(t *types.Type, n int) *Vector {
	v := New(t, n)
	v.markNull(0)
	return v
}

// Reset makes v a flat vector of n rows, none NULL, reusing its memory. Strings
// and lists are empty; other values are left over from before.
func (v *Vector) Reset(n int) {
	v.resize(n)
	clear(v.Spans)
	if v.Type.Kind == types.KindVoid {
		v.markNull(0)
	}
}

// resize is Reset for a caller that sets every span.
func (v *Vector) resize(n int) {
	v.Len, v.Nulls, v.Dict = n, nil, nil
	if v.borrowed {
		v.Bytes, v.Children, v.borrowed = nil, nil, false
	}
	switch v.Type.Layout() {
	case types.Bools:
		v.Bools = Sized(v.Bools, n)
	case types.Ints:
		v.Ints = Sized(v.Ints, n)
	case types.Floats:
		v.Floats = Sized(v.Floats, n)
	case types.Wides:
		v.Wides = Sized(v.Wides, n)
	case types.Strings:
		v.Spans, v.Bytes = Sized(v.Spans, n), v.Bytes[:0]
	case types.Lists:
		v.Spans = Sized(v.Spans, n)
		v.resetChildren(0)
	case types.Structs:
		v.resetChildren(n)
	}
}

func (v *Vector) resetChildren(n int) {
	if v.Children == nil {
		for _, t := range v.Type.Children {
			v.Children = append(v.Children, &Vector{Type: t})
		}
		if v.Type.Kind == types.KindUnion {
			v.Children = append(v.Children, &Vector{Type: types.TinyInt})
		}
	}
	for _, child := range v.Children {
		child.Reset(n)
	}
}

// ResetCoded makes v a vector of n rows, none NULL, coded by dict. The caller
// sets every code.
func (v *Vector) ResetCoded(dict *Vector, n int) {
	v.resize(0)
	v.Len, v.Dict, v.Codes = n, dict, Sized(v.Codes, n)
}

// Grow adds n rows of zero values to a flat vector, and returns the first one's number.
func (v *Vector) Grow(n int) int { return v.grow(n, true) }

// grow is Grow, which may leave old values in the new rows of a caller that sets them all.
func (v *Vector) grow(n int, zero bool) int {
	first := v.Len
	v.Len += n
	switch v.Type.Layout() {
	case types.Bools:
		v.Bools = extended(v.Bools, n, zero)
	case types.Ints:
		v.Ints = extended(v.Ints, n, zero)
	case types.Floats:
		v.Floats = extended(v.Floats, n, zero)
	case types.Wides:
		v.Wides = extended(v.Wides, n, zero)
	case types.Strings:
		v.Spans = extended(v.Spans, n, zero)
	case types.Lists:
		v.Spans = Extended(v.Spans, n)
	case types.Structs:
		for _, child := range v.Children {
			child.Grow(n)
		}
	}
	if v.Nulls != nil {
		v.Nulls = Extended(v.Nulls, n)
	}
	if v.Type.Kind == types.KindVoid {
		v.markNull(first)
	}
	return first
}

// Sized returns a slice of length n, which is s if that has room. Its contents are unspecified.
func Sized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// Extended returns s with n more zero elements. It doubles s when it must move it.
func Extended[T any](s []T, n int) []T { return extended(s, n, true) }

func extended[T any](s []T, n int, zero bool) []T {
	old := len(s)
	if old+n > cap(s) {
		grown := make([]T, old+n, max(old+n, 2*old))
		copy(grown, s)
		return grown
	}
	if s = s[:old+n]; zero {
		clear(s[old:])
	}
	return s
}

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.Nulls != nil && v.Nulls[i] }

// HasNulls reports whether any row is NULL.
func (v *Vector) HasNulls() bool { return slices.Contains(v.Nulls, true) }

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.EnsureNulls()[i] = true }

// EnsureNulls returns Nulls, after giving it Len false entries if it was nil.
func (v *Vector) EnsureNulls() []bool {
	if v.Nulls == nil {
		v.allocateNulls()
	}
	return v.Nulls
}

func (v *Vector) allocateNulls() {
	v.spareNulls = Sized(v.spareNulls, v.Len)
	clear(v.spareNulls)
	v.Nulls = v.spareNulls
}

// AddNulls makes NULL the rows that nulls marks. nulls may be nil.
func (v *Vector) AddNulls(nulls []bool) {
	switch {
	case nulls == nil:
	case v.Nulls == nil:
		v.spareNulls = append(v.spareNulls[:0], nulls...)
		v.Nulls = v.spareNulls
	default:
		own := v.Nulls[:len(nulls)]
		for i, null := range nulls {
			own[i] = own[i] || null
		}
	}
}

func (v *Vector) markNull(from int) {
	nulls := v.EnsureNulls()
	for i := from; i < v.Len; i++ {
		nulls[i] = true
	}
}

// Tags returns, for each row of a union, the child that holds its value.
func (v *Vector) Tags() []int64 { return v.Children[len(v.Children)-1].Ints }

// Slice returns a read-only view of rows from to to, which lasts as long as v's contents.
func (v *Vector) Slice(from, to int) *Vector {
	view := &Vector{Type: v.Type, Len: to - from, borrowed: true}
	if v.Nulls != nil {
		view.Nulls = v.Nulls[from:to]
	}
	if v.Dict != nil {
		view.Dict, view.Codes = v.Dict, v.Codes[from:to]
		return view
	}
	switch v.Type.Layout() {
	case types.Bools:
		view.Bools = v.Bools[from:to]
	case types.Ints:
		view.Ints = v.Ints[from:to]
	case types.Floats:
		view.Floats = v.Floats[from:to]
	case types.Wides:
		view.Wides = v.Wides[from:to]
	case types.Strings, types.Lists:
		view.Spans, view.Bytes, view.Children = v.Spans[from:to], v.Bytes, v.Children
	case types.Structs:
		view.Children = make([]*Vector, len(v.Children))
		for i, child := range v.Children {
			view.Children[i] = child.Slice(from, to)
		}
	}
	return view
}

// Size returns the bytes that v keeps allocated, apart from a dictionary and what it borrows.
func (v *Vector) Size() int64 {
	size := int64(cap(v.Nulls) + cap(v.Bools) + 4*cap(v.Codes) +
		8*(cap(v.Ints)+cap(v.Floats)+cap(v.Spans)) + 16*cap(v.Wides))
	if v.borrowed {
		return size
	}
	for _, child := range v.Children {
		size += child.Size()
	}
	return size + int64(cap(v.Bytes))
}
