package evolve

import (
	"slices"
	"testing"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format"
	"hs2d/storage/format/formattest"
)

func converter(t *testing.T, from, to *types.Type) *Converter {
	t.Helper()
	c, err := New(from, to)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConvert(t *testing.T) {
	coded := &vector.Vector{Type: types.String, Len: 3, Dict: vector.OfStrings(types.String, "12", "abc "), Codes: []int32{1, 0, 1}}
	pair := &vector.Vector{Type: types.Struct([]string{"a", "b"}, []*types.Type{types.Int, types.Int}), Len: 1,
		Children: []*vector.Vector{vector.OfInts(types.Int, 1), vector.OfInts(types.Int, 2)}}
	for _, test := range []struct {
		from *vector.Vector
		to   string
		want []string
	}{
		{vector.OfInts(types.Int, 127, 128, -129), "tinyint", []string{"127", "NULL", "NULL"}},
		{vector.OfInts(types.Int, 7), "double", []string{"7.0"}},
		{vector.OfInts(types.Decimal(5, 2), 125, 99999), "decimal(3,1)", []string{"1.3", "NULL"}},
		{coded, "varchar(2)", []string{"ab", "12", "ab"}},
		{coded, "binary", []string{"abc ", "12", "abc "}},
		{coded, "int", []string{"NULL", "12", "NULL"}},
		{pair, "struct<a:string>", []string{`{"a":"1"}`}},
		{pair, "struct<a:bigint,b:double,c:date>", []string{`{"a":1,"b":2.0,"c":null}`}},
	} {
		to := formattest.Schema(t, "c:"+test.to).Types()[0]
		got, err := converter(t, test.from.Type, to).Convert(test.from)
		if err != nil {
			t.Fatal(err)
		}
		if lines := formattest.Lines(&vector.Batch{Len: got.Len, Columns: []*vector.Vector{got}}); !slices.Equal(lines, test.want) || !got.Type.Equal(to) {
			t.Errorf("%s as %s is %q, want %q", test.from.Type, got.Type, lines, test.want)
		}
	}
	if _, err := New(types.Int, types.Array(types.Int)); err == nil {
		t.Error("an int converts to an array")
	}
}

func TestStatsStayTrue(t *testing.T) {
	all, g := formattest.Schema(t, formattest.Primitives).Types(), formattest.NewGenerator(1)
	for _, from := range slices.Repeat(all, 10) {
		values := g.Batch([]*types.Type{from}, 1+g.IntN(8)).Columns[0]
		order := slices.DeleteFunc(slices.Clone(vector.Sequence(values.Len)), func(row int32) bool { return values.IsNull(int(row)) })
		if len(order) == 0 {
			continue
		}
		slices.SortFunc(order, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
		bounds := vector.New(from, 0)
		bounds.AppendRows(values, []int32{order[0], order[len(order)-1]})
		for _, to := range all {
			c, err := New(from, to)
			if err != nil {
				continue
			}
			stats := c.Stats(format.Stats{Bounds: bounds, NoNulls: true})
			converted, err := c.Convert(values)
			if err != nil {
				t.Fatal(err)
			}
			for _, row := range order {
				null, i := converted.IsNull(int(row)), int(row)
				if null && stats.NoNulls || !null && stats.Bounds != nil &&
					(vector.Compare(converted, i, stats.Bounds, 0) < 0 || vector.Compare(converted, i, stats.Bounds, 1) > 0) {
					t.Fatalf("from %s to %s, a value breaks the statistics", from, to)
				}
			}
		}
	}
}
