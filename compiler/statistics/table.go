package statistics

import (
	"context"
	"fmt"
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/storage/format"
)

const (
	// maxInspected is how many files are inspected, and how many splits are read.
	maxInspected = 4
	// guessedRowBytes sizes a table none of whose files could be inspected.
	guessedRowBytes = 100
)

// Table is the files of one scan.
type Table struct {
	// Rows estimates the rows in all of them.
	Rows float64

	scan   *plan.Scan
	opener format.Opener
	files  []inspected
}

type inspected struct {
	partition *catalog.Partition
	file      catalog.File
	layout    format.Layout
}

// Column describes a column of a Table. It is read-only.
type Column struct {
	// Distinct estimates the number of different values. It is at least 1.
	Distinct float64
	// Unique says that no value was seen twice.
	Unique bool
	// Runs estimates the rows whose value differs from the one before.
	Runs float64
	// Bounded says that the column has the Ints layout, and that the values seen lie
	// from Low to High.
	Bounded   bool
	Low, High float64
	// Sample holds some rows, evenly spread, or is nil. Row i is the same row of the
	// table in each of its columns that has that many.
	Sample *vector.Vector
	// Codes gives equal values of Sample the same number, which is below its length.
	Codes []uint16
}

// Inspect sizes up a scan whose files are listed. A file that cannot be read is
// passed over: the scan reports it, if it ever gets there.
func Inspect(ctx context.Context, env *plan.Env, scan *plan.Scan) *Table {
	var all []inspected
	var bytes, seenBytes, seenRows float64
	for _, partition := range scan.Partitions {
		for _, file := range partition.Files {
			if file.Size > 0 {
				all = append(all, inspected{partition: partition.Partition, file: file})
				bytes += float64(file.Size)
			}
		}
	}
	t := &Table{Rows: bytes / guessedRowBytes, scan: scan, opener: env.Files}
	if env.Inspect == nil {
		return t
	}
	for _, f := range spread(all, maxInspected) {
		var err error
		if f.layout, err = env.Inspect(ctx, scan.Table, f.partition, f.file); err != nil {
			continue
		}
		t.files = append(t.files, f)
		seenBytes += float64(f.file.Size)
		for _, split := range f.layout.Splits() {
			seenRows += float64(split.Rows)
		}
	}
	if seenBytes > 0 {
		t.Rows = seenRows * (bytes / seenBytes)
	}
	return t
}

// spread returns at most n items, evenly spaced, with the first and the last among them.
func spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(n-1)]
	}
	return chosen
}

// Describe returns a description of each of the given columns of the scan, or nil
// where it has none.
func (t *Table) Describe(ctx context.Context, sources []plan.ScanSource) []*Column {
	columns := make([]*Column, len(sources))
	if t.Rows == 0 || len(sources) == 0 {
		return columns
	}
	key := t.identity()
	var missing, positions []int
	for i, source := range sources {
		switch {
		case source.Kind == plan.PartitionColumn:
			columns[i] = t.describeKey(source.Index)
		case source.Kind == plan.DataColumn && !t.scan.Table.Storage.Columns[source.Index].Type.IsComplex():
			if columns[i] = recent.get(t.keyOf(key, source.Index)); columns[i] == nil {
				missing, positions = append(missing, source.Index), append(positions, i)
			}
		}
	}
	for i, column := range t.sample(ctx, missing) {
		columns[positions[i]] = column
		recent.put(t.keyOf(key, missing[i]), column)
	}
	return columns
}

// identity names the rows that a sample is drawn from.
func (t *Table) identity() string {
	var b strings.Builder
	fmt.Fprint(&b, t.scan.Table.ID, t.Rows)
	for _, f := range t.files {
		fmt.Fprint(&b, f.file)
	}
	return b.String()
}

func (t *Table) keyOf(identity string, position int) cacheKey {
	column := t.scan.Table.Storage.Columns[position]
	return cacheKey{files: identity, position: position, name: column.Name, dataType: column.Type.String()}
}

func (t *Table) describeKey(key int) *Column {
	texts := make([]string, len(t.scan.Partitions))
	for i, partition := range t.scan.Partitions {
		texts[i] = partition.Partition.Values[key]
	}
	values := plan.PartitionValues(t.scan.Table.PartitionKeys[key].Type, texts...)
	p := newProfile(values.Type)
	p.add(values, nil)
	column := p.column(float64(values.Len))
	column.Sample, column.Unique = nil, false
	return column
}
