package sqltest

import (
	"strings"
	"testing"

	"hs2d/function/builtin"
)

func TestExamplesOfFunctions(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "testdata", nil)
	for _, f := range builtin.All() {
		for _, example := range f.Examples {
			if got := exampleText(r.run("select " + example.SQL)); got != example.Want {
				t.Errorf("%s: select %s\n got %q\nwant %q", f.Name, example.SQL, got, example.Want)
			}
		}
	}
}

func exampleText(a *answer) string {
	if a.kind != "rows" {
		return a.String()
	}
	var lines []string
	for _, row := range a.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell != nil {
				cells[i] = *cell
			}
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n")
}
