package statistics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"hs2d/compiler/compilertest"
	"hs2d/compiler/statistics"
	"hs2d/plan"
)

func inspect(t *testing.T, w *compilertest.Warehouse) *statistics.Table {
	t.Helper()
	table, err := w.Table(t.Context(), "default", "t")
	if err != nil {
		t.Fatal(err)
	}
	names, _ := w.PartitionNames(t.Context(), table)
	partitions, _ := w.Files(t.Context(), table, names)
	return statistics.Inspect(t.Context(), w.Env(), &plan.Scan{Table: table, Partitions: partitions})
}

func data(positions ...int) []plan.ScanSource {
	sources := make([]plan.ScanSource, len(positions))
	for i, position := range positions {
		sources[i].Index = position
	}
	return sources
}

func checkNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if got < want*0.8 || got > want*1.25 {
		t.Errorf("%s: got %.0f, want about %.0f", what, got, want)
	}
}

func TestLargeTableIsExtrapolated(t *testing.T) {
	const files, lines = 12, 40_000
	w, random := compilertest.New(), rand.New(rand.NewPCG(1, 1))
	w.Create("t", "id:string,clustered:bigint,scattered:string,few:string", "part:int")
	for file := range files {
		w.AddFile("t", lines, func(i int) string {
			row := file*lines + i
			return fmt.Sprintf("%07d,%d,%06d,%d", row, 1e6+row/4*7, random.IntN(150_000), random.IntN(7))
		}, fmt.Sprint(10+file))
	}
	table := inspect(t, w)
	checkNear(t, "rows", table.Rows, files*lines)
	columns := table.Describe(t.Context(), append(data(0, 1, 2, 3), plan.ScanSource{Kind: plan.PartitionColumn}))
	for i, want := range []float64{files * lines, files * lines / 4, 144_000, 7, files} {
		checkNear(t, fmt.Sprint("distinct values of column ", i), columns[i].Distinct, want)
	}
	checkNear(t, "range", columns[1].High-columns[1].Low, files*lines/4*7)
	if opened := w.Opened.Load(); opened != 4 {
		t.Errorf("opened %d files, want 4", opened)
	}
}

func TestSamplesAreKeptAndAligned(t *testing.T) {
	w := compilertest.New()
	w.Create("t", "n:int,twice:int", "")
	line := func(i int) string { return fmt.Sprintf("%d,%d", 100_000+i, 200_000+2*i) }
	w.AddFile("t", 20_000, line)
	first := inspect(t, w).Describe(t.Context(), data(0))[0]
	second := inspect(t, w).Describe(t.Context(), data(1))[0]
	if first.Distinct != 20_000 || first.Sample.Len < 3000 {
		t.Fatalf("got %.0f values and a sample of %d", first.Distinct, first.Sample.Len)
	}
	for i, n := range first.Sample.Ints {
		if second.Sample.Ints[i] != 2*n {
			t.Fatalf("row %d of the samples: %d beside %d", i, n, second.Sample.Ints[i])
		}
	}
	if inspect(t, w).Describe(t.Context(), data(0, 1)); w.Opened.Load() != 2 {
		t.Errorf("opened %d files, want one for each column's first use", w.Opened.Load())
	}
	w.AddFile("t", 30_000, line)
	checkNear(t, "distinct values after a new file", inspect(t, w).Describe(t.Context(), data(0))[0].Distinct, 30_000)
}

func TestEmptyTable(t *testing.T) {
	w := compilertest.New()
	w.Create("t", "n:int", "")
	w.AddFile("t", 0, nil)
	if table := inspect(t, w); table.Rows != 0 || table.Describe(t.Context(), data(0))[0] != nil {
		t.Errorf("an empty table has %.0f rows, or a description", table.Rows)
	}
}
