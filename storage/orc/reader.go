package orc

import (
	"io"

	"hs2d/data/vector"
	"hs2d/storage/evolve"
	"hs2d/storage/format"
)

// reader reads one split.
type reader struct {
	*layout
	source  *source
	stripe  *stripe
	options format.ReadOptions
	// groupRows is the rows in a row group. Without an index the stripe is one group.
	groupRows int64
	// excluded marks the row groups that fail a condition.
	excluded map[int64]bool
	cursors  []*cursor // by position in the schema

	from, to, end int64 // the window, and the end of the split
}

// cursor is a column's decoder, and the row that it has come to.
type cursor struct {
	decoder   *columnDecoder
	converter *evolve.Converter
	row       int64
}

// Read implements format.Layout.
func (l *layout) Read(in io.ReaderAt, split int, options format.ReadOptions) (format.Reader, error) {
	rows := l.ranges[split]
	r := &reader{
		layout: l, source: &source{in: in, compression: l.compression}, options: options, groupRows: maxStripeRows,
		cursors: make([]*cursor, len(l.columns)), to: rows.from, end: rows.to,
	}
	if len(options.Columns) == 0 {
		return r, nil
	}
	r.stripe = l.stripe(r.source, rows.stripe)
	if l.stride > 0 && l.stripes[rows.stripe].indexLength > 0 {
		r.groupRows, r.excluded = l.stride, map[int64]bool{}
		for _, condition := range options.Conditions {
			r.exclude(condition)
		}
	}
	return r, r.source.err
}

// exclude marks the row groups in which no row meets a condition.
func (r *reader) exclude(condition format.Condition) {
	column := r.columns[condition.Column]
	if column == nil {
		return
	}
	index := r.stripe.index(r.source, column.id)
	var filters []bloomFilter
	var hashes []uint64
	if condition.Values != nil && r.byJava && column.stored.Equal(condition.Values.Type) {
		if filters = r.stripe.bloomFilters(r.source, column); filters != nil {
			hashes = bloomHashesOf(storedForm(condition.Values, r.hybrid))
		}
	}
	for group := r.to / r.groupRows; group*r.groupRows < r.end && group < int64(len(index)); group++ {
		if !condition.Admits(r.statsOf(condition.Column, index[group].statistics)) ||
			group < int64(len(filters)) && !filters[group].mayHaveAny(hashes) {
			r.excluded[group] = true
		}
	}
}

// Next implements format.Reader. A window lies within one row group.
func (r *reader) Next() (int, error) {
	r.from = r.to
	for r.from < r.end && r.excluded[r.from/r.groupRows] {
		r.from = min(r.from+r.groupRows, r.end)
	}
	r.to = min(r.from+int64(r.options.BatchSize), (r.from/r.groupRows+1)*r.groupRows, r.end)
	return int(r.to - r.from), nil
}

// Column implements format.Reader.
func (r *reader) Column(column int, _ []int32) (_ *vector.Vector, err error) {
	declared := r.schema.Columns[column].Type
	if r.columns[column] == nil {
		return vector.Null(declared, int(r.to-r.from)), nil
	}
	c := r.cursors[column]
	if c == nil {
		c = &cursor{decoder: r.newDecoder(r.columns[column])}
		if c.converter, err = evolve.New(r.columns[column].stored, declared); err != nil {
			return nil, err
		}
		r.cursors[column] = c
	}
	if group := r.from / r.groupRows; group > c.row/r.groupRows {
		c.decoder.seek(group)
		c.row = group * r.groupRows
	}
	for c.row < r.from && r.source.err == nil {
		skipped := min(r.from-c.row, int64(r.options.BatchSize))
		c.decoder.read(int(skipped))
		c.row += skipped
	}
	v := c.decoder.read(int(r.to - r.from))
	if c.row = r.to; r.source.err != nil {
		return nil, r.source.err
	}
	return c.converter.Convert(v)
}

// Close implements format.Reader.
func (r *reader) Close() { r.source.release() }
