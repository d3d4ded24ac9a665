package hashtable_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format/formattest"
)

// A grouper must number keys as a table does, whether or not its guess holds, and
// however the dependent column is coded.
func TestGrouperAgreesWithTable(t *testing.T) {
	keyTypes := []*types.Type{types.String, types.Int}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		names := vector.New(types.String, 60)
		for i := range names.Len {
			names.SetString(i, fmt.Sprint("name ", i%30))
		}
		names.SetNull(0)
		names.SetNull(30)
		grouper, table := hashtable.NewGrouper(keyTypes, []int{0}), hashtable.New(keyTypes)
		hashOf := map[string]uint64{}
		for round := range 8 {
			rows, keys := make([]int32, r.IntN(40)), vector.NewBatch(keyTypes)
			keys.Reset(len(rows))
			for i := range rows {
				rows[i] = r.Int32N(60)
				if keys.Columns[1].Ints[i] = int64(rows[i] % 30); seed%2 == 0 && r.IntN(100) == 0 {
					keys.Columns[1].Ints[i]++
				}
			}
			if keys.Columns[0].GatherCoded(names, rows); r.IntN(6) == 0 {
				keys.Columns[0].Gather(names, rows)
			}
			got, want := make([]int32, len(rows)), make([]int32, len(rows))
			if grew := grouper.Insert(keys.Columns, got); grew != (len(table.Insert(keys.Columns, want)) > 0) || !slices.Equal(got, want) {
				t.Fatalf("seed %d: numbered %v, want %v", seed, got, want)
			}
			all := vector.Sequence(table.Len())
			lines := formattest.Lines(&vector.Batch{Columns: grouper.Keys(all), Len: len(all)})
			if want := formattest.Lines(&vector.Batch{Columns: table.Keys(all), Len: len(all)}); !slices.Equal(lines, want) {
				t.Fatalf("seed %d: holds %q, want %q", seed, lines, want)
			}
			for i, hash := range grouper.Hashes() {
				if earlier, ok := hashOf[lines[i]]; ok && earlier != hash {
					t.Fatalf("seed %d: the hash of %s changed", seed, lines[i])
				}
				hashOf[lines[i]] = hash
			}
			if round == 4 {
				grouper.Clear()
				table.Reset()
			}
		}
	}
}

func TestAppendedKeysHashAsInsertedOnes(t *testing.T) {
	keys := []*vector.Vector{vector.OfStrings(types.String, "a", "b", "a")}
	appended, inserted := hashtable.NewGrouper([]*types.Type{types.String}, nil), hashtable.NewGrouper([]*types.Type{types.String}, nil)
	ids := make([]int32, 3)
	inserted.Insert([]*vector.Vector{vector.OfStrings(types.String, "c", "b", "a")}, ids)
	appended.Append(keys, ids)
	known := inserted.Hashes()
	if got := appended.Hashes(); !slices.Equal(ids, []int32{0, 1, 2}) || !slices.Equal(got, []uint64{known[2], known[1], known[2]}) {
		t.Errorf("numbers %v and hashes %x, beside %x", ids, got, known)
	}
}
