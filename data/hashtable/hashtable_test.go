package hashtable_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format/formattest"
)

// checkTable inserts the batches, and holds the table to a Go map of their printed rows.
func checkTable(t *testing.T, table *hashtable.Table, batches []*vector.Batch, absent *vector.Batch) {
	t.Helper()
	numbers := map[string]int32{}
	var keys []string
	for _, batch := range batches {
		ids := make([]int32, batch.Len)
		table.Insert(batch.Columns, ids)
		for row, key := range formattest.Lines(batch) {
			if _, ok := numbers[key]; !ok {
				numbers[key], keys = int32(len(keys)), append(keys, key)
			}
			if ids[row] != numbers[key] {
				t.Fatalf("key %s was numbered %d, not %d", key, ids[row], numbers[key])
			}
		}
	}
	prober := table.NewProber()
	for _, batch := range append(batches, absent) {
		ids := make([]int32, batch.Len)
		prober.Find(batch.Columns, ids)
		for row, key := range formattest.Lines(batch) {
			if want, ok := numbers[key]; ok && ids[row] != want || !ok && ids[row] != hashtable.Missing {
				t.Fatalf("key %s was found as %d", key, ids[row])
			}
		}
	}
	stored := &vector.Batch{Columns: table.Keys(vector.Sequence(table.Len())), Len: table.Len()}
	if got := formattest.Lines(stored); !slices.Equal(got, keys) {
		t.Fatalf("the table holds %q, not %q", got, keys)
	}
}

// Ranges that start small and jump take a table through all its forms.
func TestIntegerKeysOfGrowingRanges(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		columns := slices.Repeat([]*types.Type{types.BigInt}, 1+r.IntN(3))
		batch := func(bits int) *vector.Batch {
			b := vector.NewBatch(columns)
			b.Reset(r.IntN(400))
			for _, v := range b.Columns {
				for i := range v.Ints {
					v.Ints[i] = int64(r.Uint64()) >> (63 - r.IntN(bits+1))
					if seed%2 == 0 && r.IntN(20) == 0 {
						v.SetNull(i)
					}
				}
			}
			return b
		}
		table := hashtable.New(columns)
		for range 2 {
			var batches []*vector.Batch
			bits := 0
			for range 8 {
				bits = min(bits+r.IntN(int(seed)/3+2), 63)
				batches = append(batches, batch(bits))
			}
			checkTable(t, table, batches, batch(min(bits+2, 63)))
			table.Reset()
		}
	}
}

func TestKeysOfEveryType(t *testing.T) {
	for seed, columns := range []string{
		"s:string", "b:boolean,s:string,c:char(4)", "ts:timestamp,d:decimal(38,6)", "a:array<int>,st:struct<x:string,y:date>",
	} {
		g, schema := formattest.NewGenerator(uint64(seed)), formattest.Schema(t, columns)
		pool := g.Batch(schema.Types(), 300)
		var batches []*vector.Batch
		for i := range 6 {
			rows := make([]int32, 200)
			for k := range rows {
				rows[k] = g.Int32N(int32(pool.Len))
			}
			batch := vector.NewBatch(pool.Types())
			batch.Gather(pool, rows)
			for c, column := range pool.Columns {
				if i%2 == 0 && column.Type.Layout() == types.Strings {
					batch.Columns[c].GatherCoded(column, rows)
				}
			}
			batches = append(batches, batch)
		}
		checkTable(t, hashtable.New(pool.Types()), batches, g.Batch(schema.Types(), 100))
	}
}

func TestZerosAreOneKeyAndSoAreNaNs(t *testing.T) {
	keys := []*vector.Vector{vector.OfFloats(types.Double, 0, math.Copysign(0, -1), math.NaN(), -math.NaN(), 1)}
	ids := make([]int32, 5)
	hashtable.New([]*types.Type{types.Double}).Insert(keys, ids)
	hashes := hashtable.Hash(nil, keys, 5)
	if !slices.Equal(ids, []int32{0, 0, 1, 1, 2}) || hashes[0] != hashes[1] || hashes[2] != hashes[3] {
		t.Errorf("numbers %v, hashes %x", ids, hashes)
	}
}

func TestIntSetAndBloom(t *testing.T) {
	members := vector.OfInts(types.BigInt, 70, -3, 5, 70, 124, 9)
	members.SetNull(5)
	asked := vector.OfInts(types.BigInt, math.MinInt64, -4, -3, 5, 9, 70, 124, 125, 1<<40, 5)
	asked.SetNull(9)
	set, ids := hashtable.NewIntSet(members), make([]int32, asked.Len)
	set.Find([]*vector.Vector{asked}, ids)
	if want := []int32{-1, -1, 0, 1, -1, 2, 3, -1, -1, -1}; !slices.Equal(ids, want) {
		t.Errorf("found %v, want %v", ids, want)
	}
	want := []int32{2, 3, 5, 6}
	if got := set.Select(make([]int32, asked.Len), asked, vector.Sequence(asked.Len)); !slices.Equal(got, want) {
		t.Errorf("selected %v, want %v", got, want)
	}
	if got := hashtable.NewBloom(members).Select(make([]int32, 4), asked, want); !slices.Equal(got, want) {
		t.Errorf("the Bloom filter kept only %v of %v", got, want)
	}
	if hashtable.NewIntSet(vector.OfInts(types.BigInt, 0, 1<<40)) != nil {
		t.Error("a set was made of values that are far apart")
	}
}
