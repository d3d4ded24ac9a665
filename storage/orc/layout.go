package orc

import (
	"io"
	"sync"
	"weak"

	"hs2d/data/catalog"
	"hs2d/storage/evolve"
	"hs2d/storage/format"
)

// Format is ORC.
type Format struct{}

const (
	// splitRows is about how many rows a split has, where the index lets a stripe be cut.
	splitRows = 128 << 10
	// maxStripeRows is far above what any writer puts in a stripe.
	maxStripeRows = 1 << 32
)

// layout is an inspected file.
type layout struct {
	*tail
	schema  format.Schema
	columns []*binding
	splits  []format.Split
	ranges  []rowRange // of each split

	mu sync.Mutex
	// open lets the splits of a stripe share its indexes and dictionaries while any is being read.
	open []weak.Pointer[stripe]
}

type rowRange struct {
	stripe   int
	from, to int64
}

// Inspect implements format.Format.
func (Format) Inspect(in io.ReaderAt, file catalog.File, schema format.Schema) (format.Layout, error) {
	t, err := readTail(in, file.Size)
	if err != nil {
		return nil, err
	}
	l := &layout{tail: t, schema: schema, open: make([]weak.Pointer[stripe], len(t.stripes))}
	if l.columns, err = t.bindColumns(schema); err != nil {
		return nil, err
	}
	for i := range t.stripes {
		if t.stripes[i].rows > maxStripeRows {
			return nil, errMetadata
		}
		l.cut(i)
		t.stripes[i].statistics = nil
	}
	return l, nil
}

// cut adds the splits of a stripe.
func (l *layout) cut(number int) {
	info := l.stripes[number]
	stats := make([]format.Stats, len(l.columns))
	for c, column := range l.columns {
		if column == nil {
			stats[c].OnlyNulls = true
		} else if column.id < len(info.statistics) {
			stats[c] = l.statsOf(c, info.statistics[column.id])
		}
	}
	rows := info.rows
	if l.stride > 0 && info.indexLength > 0 {
		splits := info.rows/splitRows + 1
		rows = (info.rows/splits/l.stride + 1) * l.stride
	}
	for from := int64(0); from < info.rows; from += rows {
		to := min(from+rows, info.rows)
		bytes := int64(float64(info.dataLength) * float64(to-from) / float64(info.rows))
		l.splits = append(l.splits, format.Split{Bytes: bytes, Rows: to - from, Exact: true, Stats: stats})
		l.ranges = append(l.ranges, rowRange{stripe: number, from: from, to: to})
	}
}

// statsOf reads statistics of a column of the schema, in its declared type.
func (l *layout) statsOf(column int, message []byte) format.Stats {
	stored := l.columns[column].stored
	converter, err := evolve.New(stored, l.schema.Columns[column].Type)
	if err != nil {
		return format.Stats{}
	}
	return converter.Stats(l.parseStats(message, stored))
}

// Splits implements format.Layout.
func (l *layout) Splits() []format.Split { return l.splits }

func (l *layout) stripe(s *source, number int) *stripe {
	l.mu.Lock()
	defer l.mu.Unlock()
	opened := l.open[number].Value()
	if opened == nil {
		if opened = readStripe(s, l.stripes[number]); s.err == nil {
			l.open[number] = weak.Make(opened)
		}
	}
	return opened
}
