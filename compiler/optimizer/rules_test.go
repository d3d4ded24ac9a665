package optimizer_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"hs2d/conf"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata/rules.txt")

// TestRules checks each plan in testdata/rules.txt, and that the named rule is or is
// not what makes it so.
func TestRules(t *testing.T) {
	const path = "testdata/rules.txt"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	cases := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	for i, c := range cases {
		lines := append(strings.Split(c, "\n"), "")
		head, _, _ := strings.Cut(lines[0], ":")
		rule, verdict, _ := strings.Cut(head, " ")
		sql, want := lines[1], lines[2]
		root, _ := mustOptimize(t, sql)
		got := shape(root)
		if got != want && !*update {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
		cases[i] = strings.Join([]string{lines[0], sql, got}, "\n")
		if verdict == "always" {
			continue
		}
		without, _ := mustOptimize(t, sql, conf.DisabledRules.Name, rule)
		if fired := shape(without) != got; fired != (verdict == "fires") {
			t.Errorf("%s: want that %s\n   with %s\nwithout %s", sql, head, got, shape(without))
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
