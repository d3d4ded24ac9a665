package sqltest

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"hs2d/conf"
)

var (
	firstSeed = flag.Uint64("seed", 1, "seed of the first random query")
	queries   = flag.Uint64("queries", 150, "number of random queries")
	classic   = flag.Bool("classic", false, "keep random queries to what Hive 2.3 runs")
	script    = flag.String("script", "", "file to write the random queries to, for another engine")
)

var (
	randomColumns = []field{{"a", integer}, {"b", integer}, {"d", fixed}, {"f", floating}, {"s", text}, {"y", day}, {"k", integer}}
	randomTypes   = []string{"int", "bigint", "decimal(6,2)", "double", "string", "date", "int"}
	randomTables  = []struct {
		name, rest string
		rows       int
	}{
		{"plain", ", k int)", 14},
		{"columnar", ", k int) stored as parquet", 9},
		{"parted", ") partitioned by (k int)", 11},
		{"nothing", ", k int)", 0},
	}
)

// row returns a typed constant for each column. The last, a partition key, is never NULL.
func (g *generator) row() []string {
	values := make([]string, len(randomColumns))
	for i, column := range randomColumns {
		value := g.literal(column.kind)
		if i < len(values)-1 && g.oneIn(6) {
			value = "null"
		}
		values[i] = fmt.Sprintf("cast(%s as %s)", value, randomTypes[i])
	}
	return values
}

func named(values []string) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = value + " as " + randomColumns[i].sql
	}
	return strings.Join(items, ", ")
}

func randomSetup() []string {
	g := newGenerator(0, false)
	statements := []string{"set hive.exec.dynamic.partition.mode=nonstrict"}
	for _, table := range randomTables {
		statements = append(statements, "create table "+table.name+" (a int, b bigint, d decimal(6,2), f double, s string, y date"+table.rest)
		var rows []string
		for range table.rows {
			rows = append(rows, "select "+named(g.row()))
		}
		partition := ""
		if strings.Contains(table.rest, "partitioned") {
			partition = " partition (k)"
		}
		if len(rows) > 0 {
			statements = append(statements, fmt.Sprintf("insert into %s%s %s", table.name, partition, strings.Join(rows, " union all ")))
		}
	}
	return statements
}

func (r *runner) mustRun(sql string) *answer {
	r.t.Helper()
	got := r.run(sql)
	if got.kind == "error" {
		r.t.Fatalf("%s\n%s", sql, got)
	}
	return got
}

// TestRandomQueries holds several ways of running a query to the answer of the
// unoptimised plan on one worker.
func TestRandomQueries(t *testing.T) {
	t.Parallel()
	ways := [][]string{
		{conf.DisabledRules.Name + "=all", conf.Workers.Name + "=1"},
		{conf.Workers.Name + "=1"},
		// The tables are tiny, so only this way are joins reordered and aggregates split.
		{conf.DisabledRules.Name + "=keep_cheap_plans", conf.Workers.Name + "=4"},
		{conf.DisabledRules.Name + "=keep_cheap_plans", conf.Workers.Name + "=4", conf.BatchSize.Name + "=3"},
	}
	statements := randomSetup()
	runners := make([]*runner, len(ways))
	for i, settings := range ways {
		runners[i] = newRunner(t, "testdata", settings)
		for _, statement := range statements {
			runners[i].mustRun(statement)
		}
	}
	failures := 0
	for seed := *firstSeed; seed < *firstSeed+*queries && failures < mostFailures; seed++ {
		sql := newGenerator(seed, *classic).statement()
		statements = append(statements, sql)
		want := runners[0].run(sql)
		for i, r := range runners[1:] {
			why := difference(sql, want, r.run(sql))
			if want.kind == "error" {
				why = want.String()
			}
			if why != "" {
				t.Errorf("-seed %d with %v:\n%s\n%s", seed, ways[i+1], sql, why)
				failures++
				break
			}
		}
	}
	if *script != "" {
		must(t, os.WriteFile(*script, []byte(strings.Join(statements, ";\n")+";\n"), 0o644))
	}
}

// TestRandomConstants checks that folding an expression over literals gives what
// running it over columns does.
func TestRandomConstants(t *testing.T) {
	t.Parallel()
	r := newRunner(t, "testdata", nil)
	g := newGenerator(*firstSeed, false)
	for table := range max(1, *queries/50) {
		values := g.row()
		r.mustRun(fmt.Sprintf("create table one%d as select %s", table, named(values)))
		// Marks stand for the columns until each spelling is filled in.
		s := scope{generator: g}
		var asColumns, asLiterals []string
		for i, column := range randomColumns {
			mark := "{" + column.sql + "}"
			s.fields = append(s.fields, field{mark, column.kind})
			asColumns, asLiterals = append(asColumns, mark, column.sql), append(asLiterals, mark, values[i])
		}
		for range 50 {
			items := fmt.Sprintf("select %s, %s", s.expr(g.kind(), 4), s.condition(3))
			sql := fmt.Sprintf("%s from one%d", strings.NewReplacer(asColumns...).Replace(items), table)
			want, got := r.mustRun(sql), r.mustRun(strings.NewReplacer(asLiterals...).Replace(items))
			got.columns = want.columns // a constant's digits count towards a decimal's type
			if why := difference(sql, want, got); why != "" {
				t.Fatalf("%s\nwith %s:\n%s", sql, named(values), why)
			}
		}
	}
}
