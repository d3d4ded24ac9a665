package cache

import (
	"slices"

	"hs2d/data/vector"
	"hs2d/storage/format"
)

// Reader reads cached columns.
type Reader struct {
	options  format.ReadOptions
	columns  []*column // by position in the schema, as are the buffers
	buffers  []vector.Vector
	rows     int
	from, to int // the window
}

// Next moves to the next window, past the zones that fail a condition.
func (r *Reader) Next() (int, error) {
	r.from = r.to
	for r.from < r.rows && r.from%zoneRows == 0 && slices.ContainsFunc(r.options.Conditions, r.rulesOut) {
		r.from = min(r.from+zoneRows, r.rows)
	}
	r.to = min(r.from+r.options.BatchSize, (r.from/zoneRows+1)*zoneRows, r.rows)
	return r.to - r.from, nil
}

func (r *Reader) rulesOut(condition format.Condition) bool {
	c := r.columns[condition.Column]
	return c != nil && !c.admits(condition, r.from)
}

// Column implements format.Reader.
func (r *Reader) Column(position int, rows []int32) (*vector.Vector, error) {
	c, n := r.columns[position], r.to-r.from
	if c.plain != nil {
		return c.plain.Slice(r.from, r.to), nil
	}
	// Widening every row is the quicker unless few are wanted, and leaves no stale codes.
	if c.dict != nil || len(rows) > n/3 {
		rows = nil
	}
	out := r.unpack(&r.buffers[position], c, n, rows, false)
	if c.nulls != nil {
		out.Nulls = c.nulls[r.from:r.to]
	}
	return out, nil
}

// Gather makes out just the given rows of a column, without widening the others first.
func (r *Reader) Gather(out *vector.Vector, position int, rows []int32) {
	c := r.columns[position]
	if c.plain != nil {
		out.Gather(c.plain.Slice(r.from, r.to), rows)
		return
	}
	r.unpack(out, c, len(rows), rows, true)
	if c.nulls != nil {
		nulls, from := out.EnsureNulls(), c.nulls[r.from:]
		for i, row := range rows {
			nulls[i] = from[row]
		}
	}
}

func (r *Reader) unpack(out *vector.Vector, c *column, n int, rows []int32, dense bool) *vector.Vector {
	out.Type = c.columnType
	if c.dict != nil {
		out.ResetCoded(c.dict, n)
		unpack(out.Codes, c.packed, r.from, rows, dense)
	} else {
		out.Reset(n)
		unpack(out.Ints, c.packed, r.from, rows, dense)
	}
	return out
}

// Close implements format.Reader.
func (*Reader) Close() {}
