package result_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/session/result"
)

var columns = []catalog.Column{{Type: types.SmallInt}, {Type: types.String}, {Type: types.Float}}

// numbered returns n rows from a first number on, and the text of each.
func numbered(first, n int) (*vector.Batch, []string) {
	batch := vector.NewBatch([]*types.Type{types.SmallInt, types.String, types.Float})
	batch.Reset(n)
	var texts []string
	for i := range n {
		k := first + i
		word := strings.Repeat("é", k%5)
		batch.Columns[0].Ints[i] = int64(-k)
		batch.Columns[1].SetString(i, word)
		batch.Columns[2].Floats[i] = float64(float32(1.1))
		if k%7 == 3 {
			batch.Columns[1].SetNull(i)
			word = "NULL"
		}
		texts = append(texts, fmt.Sprintf("%d|%s|1.1|", -k, word))
	}
	return batch, texts
}

func fetch(t *testing.T, buffer *result.Buffer, most int, rewind bool) []string {
	t.Helper()
	rows, err := buffer.Fetch(t.Context(), most, rewind)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for cells := range rows.Text() {
		text := ""
		for _, cell := range cells {
			if cell == nil {
				cell = []byte("NULL")
			}
			text += string(cell) + "|"
		}
		texts = append(texts, text)
	}
	return texts
}

func TestAnyFetchesAndRewindsGiveTheRowsInOrder(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		dir := t.TempDir()
		buffer := result.NewBuffer(columns, result.Options{Memory: random.Int64N(2000), Disk: 1 << 20, Dir: dir, Full: func() {}})
		var batches []*vector.Batch
		var want []string
		for range random.IntN(30) {
			batch, texts := numbered(len(want), random.IntN(40))
			batches, want = append(batches, batch), append(want, texts...)
		}
		go func() {
			var err error
			for _, batch := range batches {
				err = errors.Join(err, buffer.Add(t.Context(), batch))
			}
			buffer.End(err)
		}()
		for at, ended := 0, false; !ended; {
			most, rewind := 1+random.IntN(100), random.IntN(8) == 0
			if rewind {
				at = 0
			}
			got, end := fetch(t, buffer, most, rewind), min(at+most, len(want))
			if !slices.Equal(got, want[at:end]) {
				t.Fatalf("seed %d, from row %d: got %q, want %q", seed, at, got, want[at:end])
			}
			at, ended = end, len(got) == 0
		}
		buffer.Close(io.ErrClosedPipe)
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Fatalf("%s was left behind", left[0].Name())
		}
	}
}

func TestProducerWaitsForTheClient(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	buffer := result.NewBuffer(columns, result.Options{Memory: 10_000, Full: cancel})
	batch, _ := numbered(0, 100)
	for range 20 {
		if err := buffer.Add(ctx, batch); errors.Is(err, context.Canceled) {
			return
		}
	}
	t.Error("the buffer took far more than its memory")
}

func TestPastTheQuotaOnlyRewindingFails(t *testing.T) {
	buffer := result.NewBuffer(columns, result.Options{Disk: 500, Dir: t.TempDir()})
	for i := range 10 {
		batch, want := numbered(10*i, 10)
		if err := buffer.Add(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		if got := fetch(t, buffer, 10, false); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	if _, err := buffer.Fetch(t.Context(), 1, true); !errors.Is(err, result.ErrCannotRewind) {
		t.Errorf("got %v", err)
	}
}

func TestAnErrorFollowsItsRows(t *testing.T) {
	buffer := result.NewBuffer(columns, result.Options{Memory: 1 << 20})
	batch, want := numbered(0, 3)
	failure := fmt.Errorf("reading a file: %w", io.EOF)
	buffer.End(errors.Join(buffer.Add(t.Context(), batch), failure))
	if got := fetch(t, buffer, 10, false); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if _, err := buffer.Fetch(t.Context(), 10, false); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestWideRowsComeInSmallReplies(t *testing.T) {
	const count = 40
	buffer := result.NewBuffer(columns[1:2], result.Options{Memory: 1 << 30})
	wide := vector.OfStrings(types.String, strings.Repeat("x", 1<<20)).Repeat(0, count)
	buffer.End(buffer.Add(t.Context(), &vector.Batch{Columns: []*vector.Vector{wide}, Len: count}))
	total := 0
	for more := true; more; {
		rows, err := buffer.Fetch(t.Context(), 1000, false)
		if err != nil || len(rows.Columns[0].Cells) > 16_000_000 {
			t.Fatalf("a reply is too long, or failed: %v", err)
		}
		total, more = total+rows.Count, rows.More
	}
	if total != count {
		t.Errorf("got %d rows", total)
	}
}
