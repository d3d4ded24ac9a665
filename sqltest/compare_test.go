package sqltest

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hs2d/data/sqlerr"
)

var (
	// Hive pads the cells of these statements with spaces.
	describes = regexp.MustCompile(`(?i)^\s*(show|desc|describe)\b`)
	// The order of a floating-point sum is the engine's choice.
	sums = regexp.MustCompile(`(?i)\b(sum|avg|var|std|corr|covar|regr)\w*\s*\(`)
	// The alias that Hive's planner makes up for a UNION.
	unionAlias = regexp.MustCompile(`^_u\d+\.`)
)

// difference says how got falls short of want, or nothing if it does not.
func difference(sql string, want, got *answer) string {
	switch {
	case want.kind == "error" && got.kind == "error":
		return errorDifference(want, got)
	case want.kind == "ok" && got.kind != "error":
		return ""
	case want.kind != got.kind:
		return fmt.Sprintf("want %.300s\ngot  %.300s", want, got)
	case !slices.EqualFunc(want.columns, got.columns, sameColumn):
		return fmt.Sprintf("want columns %v\ngot          %v", want.columns, got.columns)
	case len(want.rows) != len(got.rows):
		return fmt.Sprintf("want %d rows, got %d:\n%.1000s", len(want.rows), len(got.rows), got)
	case want.mode == "count":
		return ""
	}
	wantRows, gotRows := reduceRows(sql, want.rows, want), reduceRows(sql, got.rows, want)
	for i := range wantRows {
		if !slices.EqualFunc(wantRows[i].cells, gotRows[i].cells, cell.equal) {
			return fmt.Sprintf("row %d: want %s\n       got  %s", i+1, toJSON(wantRows[i].written), toJSON(gotRows[i].written))
		}
	}
	return ""
}

func errorDifference(want, got *answer) string {
	text, checked := strings.CutPrefix(want.message, "~")
	if want.code >= 10000 && want.code < 20000 && got.code != want.code ||
		checked && !strings.Contains(got.message, strings.TrimSpace(text)) ||
		strings.Contains(got.message, sqlerr.Internal.Text) {
		return fmt.Sprintf("want %s\ngot  %s", want, got)
	}
	return ""
}

func sameColumn(a, b [2]string) bool {
	kind := func(name string) string { return strings.ReplaceAll(name, "void", "string") } // as clients are told
	return unionAlias.ReplaceAllString(a[0], "") == unionAlias.ReplaceAllString(b[0], "") && kind(a[1]) == kind(b[1])
}

// cell is a value reduced to what matters of it.
type cell struct {
	text             string
	number           float64
	tolerance, noise float64
}

func (a cell) equal(b cell) bool {
	gap := math.Abs(a.number - b.number)
	return a.text == b.text && (cmp.Compare(a.number, b.number) == 0 ||
		!math.IsInf(gap, 0) && gap <= max(a.noise, a.tolerance*math.Abs(a.number)))
}

type row struct {
	written []*string
	cells   []cell
	key     string
}

func reduceRows(sql string, rows [][]*string, want *answer) []row {
	padded, noise := describes.MatchString(sql), 0.0
	if sums.MatchString(sql) {
		noise = 1e-12
	}
	all := make([]row, len(rows))
	for i, written := range rows {
		var texts, numbers strings.Builder
		for j, text := range written {
			c := reduce(text, want.columns[min(j, len(want.columns)-1)][1], padded)
			c.noise = noise
			all[i].cells = append(all[i].cells, c)
			texts.WriteString(c.text + "\x00")
			numbers.WriteString(strconv.FormatFloat(c.number+0, 'e', 6, 64))
		}
		all[i].written, all[i].key = written, texts.String()+numbers.String()
	}
	if want.mode == "unordered" {
		slices.SortStableFunc(all, func(a, b row) int { return strings.Compare(a.key, b.key) })
	}
	return all
}

func reduce(written *string, kind string, padded bool) cell {
	if written == nil {
		return cell{text: "\x00NULL"}
	}
	text := *written
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case kind == "float" && err == nil:
		return cell{number: number, tolerance: 1e-6}
	case kind == "double" && err == nil:
		return cell{number: number, tolerance: 1e-9}
	case (kind == "timestamp" || strings.HasPrefix(kind, "decimal")) && strings.Contains(text, "."):
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	case padded:
		text = strings.TrimSpace(text)
	}
	return cell{text: text}
}

// A comparison that let everything pass would void every case.
func TestDifference(t *testing.T) {
	const ints, doubles = ` [["a", "int"]]`, ` [["a", "double"]]`
	for _, test := range []struct {
		want, got string
		same      bool
	}{
		{"rows unordered" + ints + `|["1"]|["2"]`, "rows ordered" + ints + `|["2"]|["1"]`, true},
		{"rows ordered" + ints + `|["1"]|["2"]`, "rows ordered" + ints + `|["2"]|["1"]`, false},
		{"rows count" + ints + `|["1"]`, "rows count" + ints, false},
		{"rows ordered" + ints + `|[null]`, "rows ordered" + ints + `|["NULL"]`, false},
		{"rows ordered" + ints, "rows ordered" + doubles, false},
		{"rows ordered" + doubles + `|["1.0E10"]|["NaN"]`, "rows ordered" + doubles + `|["10000000000.000001"]|["NaN"]`, true},
		{"rows ordered" + doubles + `|["1.0"]`, "rows ordered" + doubles + `|["1.000001"]`, false},
		{"rows ordered" + doubles + `|["Infinity"]`, "rows ordered" + doubles + `|["1.0"]`, false},
		{"error 10001", "error 10004", false},
		{"error 1 a note", "error 40000 other words", true},
		{"error 1 ~these words", "error 1 other words", false},
		{"error 2", "error 2 Internal error: index out of range", false},
		{"error 1", "ok", false},
		{"ok", "error 1", false},
	} {
		want, wantErr := parseAnswer(strings.Split(test.want, "|"))
		got, gotErr := parseAnswer(strings.Split(test.got, "|"))
		if err := cmp.Or(wantErr, gotErr); err != nil {
			t.Fatal(err)
		}
		if why := difference("select", want, got); (why == "") != test.same {
			t.Errorf("%s against %s: %q", test.got, test.want, why)
		}
	}
}
