package vector_test

import (
	"slices"
	"strings"
	"testing"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/storage/format/formattest"
)

func randomRows(t *testing.T, seed uint64, n int) (*formattest.Generator, *vector.Batch) {
	g := formattest.NewGenerator(seed)
	return g, g.Batch(formattest.Schema(t, formattest.Primitives+","+formattest.Nested).Types(), n)
}

// coded returns the batch with its strings coded by themselves.
func coded(rows *vector.Batch) *vector.Batch {
	out := rows.Slice(0, rows.Len)
	for i, column := range rows.Columns {
		if column.Type.Layout() == types.Strings {
			out.Columns[i] = &vector.Vector{Type: column.Type}
			out.Columns[i].GatherCoded(column, vector.Sequence(rows.Len))
		}
	}
	return out
}

func TestEveryWayToPickRowsAgrees(t *testing.T) {
	gathered := (*vector.Batch)(nil)
	for seed := range uint64(20) {
		g, flat := randomRows(t, seed, 50)
		lines := formattest.Lines(flat)
		var rows []int32
		var want []string
		for range g.IntN(80) {
			row := g.IntN(flat.Len)
			rows, want = append(rows, int32(row)), append(want, lines[row])
		}
		for _, src := range []*vector.Batch{flat, coded(flat)} {
			if gathered == nil {
				gathered = vector.NewBatch(src.Types()) // reused, as operators do
			}
			gathered.Gather(src, rows)
			appended, decoded := vector.NewBatch(src.Types()), vector.NewBatch(src.Types())
			appended.AppendRows(src, rows[:len(rows)/2])
			appended.AppendRows(src, rows[len(rows)/2:])
			if err := decoded.Decode(gathered.Encode(nil)); err != nil {
				t.Fatal(err)
			}
			for how, got := range map[string]*vector.Batch{"gathered": gathered, "appended": appended, "cloned": gathered.Clone(), "decoded": decoded} {
				if got := formattest.Lines(got); !slices.Equal(got, want) {
					t.Fatalf("seed %d, %s:\n%s\nwant\n%s", seed, how, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
		}
	}
}

func TestResetAfterGatherLeavesTheSourceAlone(t *testing.T) {
	_, src := randomRows(t, 1, 30)
	_, other := randomRows(t, 2, 30)
	want := formattest.Lines(src)
	out := vector.NewBatch(src.Types())
	out.Gather(src, vector.Sequence(src.Len))
	out.Reset(0)
	out.Append(other)
	formattest.Equal(t, out, other)
	if got := formattest.Lines(src); !slices.Equal(got, want) {
		t.Errorf("the source changed to %q", got)
	}
}

func TestGatherOrNull(t *testing.T) {
	out := &vector.Vector{Type: types.String}
	out.GatherOrNull(vector.OfStrings(types.String, "a", "b"), []int32{1, -1, 0})
	if out.StringAt(0) != "b" || out.StringAt(2) != "a" || !slices.Equal(out.Nulls, []bool{false, true, false}) {
		t.Errorf("got %+v", out)
	}
	out.GatherOrNull(vector.New(types.String, 0), []int32{-1})
	if out.Len != 1 || !out.IsNull(0) {
		t.Errorf("from no rows, got %+v", out)
	}
}

func TestDecodeRefusesWhatIsCutShort(t *testing.T) {
	_, rows := randomRows(t, 3, 10)
	encoded := rows.Encode(nil)
	if err := vector.NewBatch(rows.Types()).Decode(encoded[:len(encoded)/2]); err == nil {
		t.Error("half of a batch was decoded")
	}
}

func TestGatherDoesNotAllocate(t *testing.T) {
	g := formattest.NewGenerator(4)
	src := g.Batch(formattest.Schema(t, formattest.Primitives).Types(), 100)
	out, rows := vector.NewBatch(src.Types()), vector.Sequence(50)
	if allocations := testing.AllocsPerRun(10, func() { out.Gather(src, rows) }); allocations > 0 {
		t.Errorf("%v allocations for a batch", allocations)
	}
}
