package vector

import "hs2d/data/types"

// Batch is some rows, as a vector for each column. It may have rows and no columns.
type Batch struct {
	Columns []*Vector
	Len     int
}

// NewBatch returns an empty batch with columns of the given types.
func NewBatch(columns []*types.Type) *Batch {
	b := &Batch{Columns: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Columns[i] = New(t, 0)
	}
	return b
}

// Types returns the type of each column.
func (b *Batch) Types() []*types.Type {
	columns := make([]*types.Type, len(b.Columns))
	for i, column := range b.Columns {
		columns[i] = column.Type
	}
	return columns
}

// Reset resets every column to n rows.
func (b *Batch) Reset(n int) {
	b.Len = n
	for _, column := range b.Columns {
		column.Reset(n)
	}
}

// Append copies all of src onto the end of b.
func (b *Batch) Append(src *Batch) {
	b.Len += src.Len
	for i, column := range b.Columns {
		column.Append(src.Columns[i])
	}
}

// AppendRows copies the given rows of src onto the end of b.
func (b *Batch) AppendRows(src *Batch, rows []int32) {
	b.Len += len(rows)
	for i, column := range b.Columns {
		column.AppendRows(src.Columns[i], rows)
	}
}

// Gather makes b the given rows of src. See Vector.Gather.
func (b *Batch) Gather(src *Batch, rows []int32) {
	b.Len = len(rows)
	for i, column := range b.Columns {
		column.Gather(src.Columns[i], rows)
	}
}

// Slice returns a read-only view of rows from to to.
func (b *Batch) Slice(from, to int) *Batch {
	view := &Batch{Columns: make([]*Vector, len(b.Columns)), Len: to - from}
	for i, column := range b.Columns {
		view.Columns[i] = column.Slice(from, to)
	}
	return view
}

// Clone returns a flat copy of b.
func (b *Batch) Clone() *Batch {
	clone := NewBatch(b.Types())
	clone.Append(b)
	return clone
}

// Size sums the sizes of the columns.
func (b *Batch) Size() int64 {
	var size int64
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}
