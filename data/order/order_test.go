package order_test

import (
	"slices"
	"testing"

	"hs2d/data/order"
	"hs2d/data/vector"
	"hs2d/storage/format/formattest"
)

func TestSortIsAStableSortByCompare(t *testing.T) {
	schema := formattest.Schema(t, formattest.Primitives+",a:array<int>")
	for seed := range uint64(150) {
		g := formattest.NewGenerator(seed)
		if seed%2 == 0 { // long common prefixes, and bytes that look like padding
			g.Alphabet = []string{"\x00", "abcdefg", "abcdefgabcdefgabcdefgabcdefgabcdefgabcdefg", "é"}
		}
		pool := g.Batch(schema.Types(), 1+g.IntN(200))
		n := g.IntN(600)
		var keys order.Keys
		for range 1 + g.IntN(3) {
			src, rows := pool.Columns[g.IntN(len(pool.Columns))], make([]int32, n)
			for i := range rows {
				rows[i] = g.Int32N(int32(pool.Len))
			}
			column := &vector.Vector{Type: src.Type}
			column.Gather(src, rows)
			keys.Columns = append(keys.Columns, column)
			keys.Directions = append(keys.Directions, order.Direction{Descending: g.IntN(2) == 0, NullsFirst: g.IntN(2) == 0})
		}
		want := slices.Clone(vector.Sequence(n))
		slices.SortStableFunc(want, func(a, b int32) int { return keys.Compare(int(a), keys, int(b)) })
		if got := keys.Sort(n); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		prefixes := keys.Prefixes(nil, n)
		for i := 1; i < n; i++ {
			if prefixes[want[i-1]] > prefixes[want[i]] {
				t.Fatalf("seed %d: the prefixes of rows %d and %d are out of order", seed, want[i-1], want[i])
			}
		}
	}
}
