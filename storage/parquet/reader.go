package parquet

import (
	"fmt"
	"io"

	"hs2d/data/vector"
	"hs2d/storage/evolve"
	"hs2d/storage/format"
)

// columnReader reads one declared column of a row group. Windows come in order, with gaps.
type columnReader interface {
	read(start int64, size int, rows []int32) (*vector.Vector, error)
	close()
}

type reader struct {
	*layout
	in        io.ReaderAt
	group     *rowGroup
	batchSize int
	readers   []columnReader // made when first wanted
	ranges    []rowRange     // the rows after the window that may meet the conditions
	start     int64          // of the window
	rows      int
}

func (l *layout) Read(in io.ReaderAt, split int, options format.ReadOptions) (format.Reader, error) {
	r := &reader{layout: l, in: in, group: &l.groups[split], batchSize: options.BatchSize, readers: make([]columnReader, len(l.columns))}
	var err error
	if r.ranges, err = r.candidates(options.Conditions); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *reader) Next() (int, error) {
	if len(r.ranges) == 0 {
		return 0, nil
	}
	next := &r.ranges[0]
	r.start, r.rows = next.from, int(min(next.to-next.from, int64(r.batchSize)))
	if next.from += int64(r.rows); next.from == next.to {
		r.ranges = r.ranges[1:]
	}
	return r.rows, nil
}

func (r *reader) Column(column int, rows []int32) (v *vector.Vector, err error) {
	if r.readers[column] == nil {
		r.readers[column], err = r.open(column)
	}
	if err == nil {
		v, err = r.readers[column].read(r.start, r.rows, rows)
	}
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", r.schema.Columns[column].Name, err)
	}
	return v, nil
}

func (r *reader) Close() {
	for _, column := range r.readers {
		if column != nil {
			column.close()
		}
	}
}

func (r *reader) open(position int) (columnReader, error) {
	switch c := r.columns[position]; {
	case c == nil:
		return missingColumn{vector.Null(r.schema.Columns[position].Type, r.batchSize)}, nil
	case c.unreadable != nil:
		return nil, c.unreadable
	case c.leaf != nil:
		converter, err := evolve.New(c.values.Type, c.declared)
		if err != nil {
			return nil, err
		}
		return &flatReader{chunkReader: r.openChunk(c), converter: converter}, nil
	default:
		nested := &nestedReader{root: c, byColumn: map[*column]*leafReader{}}
		return nested, r.openLeaves(nested, c)
	}
}

func (r *reader) openChunk(c *column) *chunkReader {
	m := &r.group.Chunks[c.leaf.leaf].Metadata
	return &chunkReader{column: c, pages: pageReader{in: r.in, codec: m.Codec, next: m.start(), end: m.start() + m.Size}}
}

func (r *reader) openLeaves(nested *nestedReader, c *column) error {
	if c == nil {
		return nil
	}
	if leaf := c.witness; nested.byColumn[leaf] == nil {
		converter, err := evolve.New(leaf.values.Type, leaf.declared)
		if err != nil {
			return err
		}
		nested.byColumn[leaf] = &leafReader{chunkReader: r.openChunk(leaf), converter: converter,
			entries: r.group.Chunks[leaf.leaf.leaf].Metadata.Entries}
		nested.leaves = append(nested.leaves, nested.byColumn[leaf])
	}
	for _, member := range c.members {
		if err := r.openLeaves(nested, member); err != nil {
			return err
		}
	}
	return nil
}

// missingColumn is one that was added to the table after the file was written.
type missingColumn struct{ nulls *vector.Vector }

func (m missingColumn) read(_ int64, size int, _ []int32) (*vector.Vector, error) {
	return m.nulls.Slice(0, size), nil
}

func (missingColumn) close() {}
