package regexserde

import (
	"fmt"
	"slices"
	"testing"

	"hs2d/storage/format"
	"hs2d/storage/format/formattest"
	"hs2d/storage/text"
)

func TestWhatDoesNotFitIsNullAndReported(t *testing.T) {
	schema := formattest.Schema(t, "n:int,word:string", "input.regex", `(\S+):(?: (\w+))?`)
	file := formattest.File{Name: "log", Data: []byte("1: a\n2:\n2.5: c\nnothing\n")}
	var reports []string
	rows, err := formattest.Read(text.Format{SerDe: SerDe{}}, schema, file, format.ReadOptions{
		Malformed: func(column, count int, example []byte) {
			reports = append(reports, fmt.Sprintf("%d %d %s", column, count, example))
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := formattest.Lines(rows), []string{"1|a", "2|NULL", "NULL|c", "NULL|NULL"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"0 2 2.5", "1 1 nothing"}; !slices.Equal(reports, want) {
		t.Errorf("got the reports %q, want %q", reports, want)
	}
}
