package parquet

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format"
	"hs2d/storage/format/formattest"
)

const allTypes = formattest.Primitives + "," + formattest.Nested

func TestRoundTrip(t *testing.T) {
	for seed, compression := range []string{"SNAPPY", "uncompressed", "gzip", "zstd", "lz4", "lz4_raw", "brotli", "snappy"} {
		schema := formattest.Schema(t, allTypes, "parquet.compression", compression)
		rows := formattest.NewGenerator(uint64(seed)).Batch(schema.Types(), []int{0, 1, 9, 500}[(seed+3)%4])
		formattest.RoundTrip(t, Format{}, schema, rows)
	}
}

func TestRoundTripOverSeveralPages(t *testing.T) {
	schema := formattest.Schema(t, allTypes)
	formattest.RoundTrip(t, Format{}, schema, formattest.NewGenerator(1).Batch(schema.Types(), 2*pageRows+100))
}

func TestDictionaryGivesWayWhenItIsFull(t *testing.T) {
	schema, g := formattest.Schema(t, "s:string,v:varchar(900)"), formattest.NewGenerator(1)
	texts := slices.Repeat([]string{"a", "b"}, pageRows)
	for range 3000 {
		texts = append(texts, strings.Repeat("x", 500)+string(rune(0x4e00+g.IntN(10000))))
	}
	rows := &vector.Batch{Len: len(texts)}
	for _, column := range schema.Types() {
		rows.Columns = append(rows.Columns, vector.OfStrings(column, texts...))
	}
	rows.Append(g.Batch(schema.Types(), 3000))
	file := formattest.RoundTrip(t, Format{}, schema, rows)
	metadata, err := readFooter(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		t.Fatal(err)
	}
	if encodings := metadata.RowGroups[0].Chunks[0].Metadata.Encodings; len(encodings) != 3 {
		t.Errorf("the encodings are %v, want a dictionary and then PLAIN", encodings)
	}
}

func TestRoundTripOverSeveralRowGroups(t *testing.T) {
	schema := formattest.Schema(t, "n:int")
	rows := formattest.NewGenerator(1).Batch(schema.Types(), groupRows+5000)
	if file := formattest.RoundTrip(t, Format{}, schema, rows); len(inspect(t, file, schema).Splits()) != 2 {
		t.Error("want two row groups")
	}
}

func inspect(t *testing.T, file formattest.File, schema format.Schema) format.Layout {
	t.Helper()
	layout, err := Format{}.Inspect(bytes.NewReader(file.Data), file.Describe(), schema)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func TestStatisticsHold(t *testing.T) {
	schema, bounded := formattest.Schema(t, formattest.Primitives), 0
	for seed := range uint64(20) {
		rows := formattest.NewGenerator(seed).Batch(schema.Types(), 1+int(seed*seed))
		for c, stats := range inspect(t, formattest.RoundTrip(t, Format{}, schema, rows), schema).Splits()[0].Stats {
			column := rows.Columns[c]
			bounded += vector.Bit(stats.Bounds != nil)
			for i := range rows.Len {
				if column.IsNull(i) && stats.NoNulls || !column.IsNull(i) && (stats.OnlyNulls || stats.Bounds != nil &&
					(vector.Compare(column, i, stats.Bounds, 0) < 0 || vector.Compare(column, i, stats.Bounds, 1) > 0)) {
					t.Fatalf("seed %d: row %d of %s breaks %+v", seed, i, column.Type, stats)
				}
			}
		}
	}
	if bounded < 200 {
		t.Errorf("only %d chunks have bounds", bounded)
	}
}

func TestWriterRefusals(t *testing.T) {
	nullKey := vector.New(types.Map(types.Int, types.Int), 1)
	nullKey.Children, nullKey.Spans[0].Len = []*vector.Vector{vector.Null(types.Int, 1), vector.Null(types.Int, 1)}, 1
	for want, schema := range map[string]format.Schema{
		"column c: a map has a NULL key":                       formattest.Schema(t, "c:map<int,int>"),
		"column c: uniontype<int> cannot be stored as Parquet": formattest.Schema(t, "c:uniontype<int>"),
		"parquet.compression is LZO":                           formattest.Schema(t, "c:int", "parquet.compression", "LZO"),
	} {
		_, err := formattest.Write(Format{}, schema, &vector.Batch{Len: 1, Columns: []*vector.Vector{nullKey}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
