package vector

import "hs2d/data/types"

// Gather makes v the given rows of src, in that order. It shares src's strings,
// list elements and dictionary, so v is read-only and lasts as long as they do.
func (v *Vector) Gather(src *Vector, rows []int32) {
	if src.Dict != nil {
		v.ResetCoded(src.Dict, len(rows))
		gather(v.Codes, src.Codes, rows)
	} else {
		v.gatherFlat(src, rows)
	}
	if src.Nulls != nil {
		gather(v.EnsureNulls(), src.Nulls, rows)
	}
}

func (v *Vector) gatherFlat(src *Vector, rows []int32) {
	if v.Type.Layout() == types.Lists {
		v.Len, v.Nulls, v.Spans = len(rows), nil, Sized(v.Spans, len(rows))
		gather(v.Spans, src.Spans, rows)
		v.BorrowChildren(src.Children...)
		return
	}
	v.resize(len(rows))
	switch v.Type.Layout() {
	case types.Bools:
		gather(v.Bools, src.Bools, rows)
	case types.Ints:
		gather(v.Ints, src.Ints, rows)
	case types.Floats:
		gather(v.Floats, src.Floats, rows)
	case types.Wides:
		gather(v.Wides, src.Wides, rows)
	case types.Strings:
		gather(v.Spans, src.Spans, rows)
		v.Borrow(src.Bytes)
	default:
		for i, child := range v.Children {
			child.Gather(src.Children[i], rows)
		}
	}
}

// GatherOrNull is Gather, with NULL for each negative row number.
func (v *Vector) GatherOrNull(src *Vector, rows []int32) {
	if src.Len == 0 {
		v.Reset(len(rows))
		v.markNull(0)
		return
	}
	v.spareRows = Sized(v.spareRows, len(rows))
	var signs int32
	for i, row := range rows {
		v.spareRows[i] = max(row, 0)
		signs |= row
	}
	v.Gather(src, v.spareRows)
	if signs < 0 {
		nulls := v.EnsureNulls()
		for i, row := range rows {
			nulls[i] = nulls[i] || row < 0
		}
	}
}

// Repeat returns a read-only flat vector of n rows that all are row i of v.
func (v *Vector) Repeat(i, n int) *Vector {
	rows := make([]int32, n)
	for k := range rows {
		rows[k] = int32(i)
	}
	out := &Vector{Type: v.Type}
	out.Gather(v, rows)
	return out.Flat(nil)
}

func gather[T any](out, src []T, rows []int32) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = src[row]
	}
}

// GatherCoded is Gather for a flat string vector that never changes: src becomes v's dictionary.
func (v *Vector) GatherCoded(src *Vector, rows []int32) {
	v.ResetCoded(src, len(rows))
	copy(v.Codes, rows)
	if src.Nulls != nil {
		gather(v.EnsureNulls(), src.Nulls, rows)
	}
}
