package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for script, want := range map[string][]string{
		"a; b;;\n\n c":                           {"1:a", "1:b", "3:c"},
		`select ';', ";", 'it\'s;', '\\'; x`:     {`1:select ';', ";", 'it\'s;', '\\'`, "1:x"},
		"select `a;\\`; x":                       {"1:select `a;\\`", "1:x"},
		"select 'a\n\n--b;'; x":                  {"1:select 'a\n\n--b;'", "3:x"},
		"-- it's; so\n/* a;\nb */ x; -- end":     {"3:x"},
		"select /*+ h; */ 1 -- it's; so\n, 2; x": {"1:select /*+ h; */ 1 -- it's; so\n, 2", "2:x"},
		"dfs -ls /tmp/*; SET a=--b\\;c; x":       {"1:dfs -ls /tmp/*", "1:SET a=--b;c", "1:x"},
		"!ls --all\n!echo ';'; x":                {"1:!ls --all", "2:!echo ';'", "2:x"},
		"x; /* never closed;":                    {"1:x", "1:/*"},
		"select '中；文'":                           {"1:select '中；文'"},
	} {
		var split splitter
		var statements []statement
		for line := range strings.SplitSeq(script, "\n") {
			statements = append(statements, split.feed(line)...)
		}
		var got []string
		for _, s := range append(statements, split.flush()...) {
			got = append(got, fmt.Sprintf("%d:%s", s.line, s.text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
