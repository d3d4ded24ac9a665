package optimizer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"hs2d/conf"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

func TestEstimates(t *testing.T) {
	for sql, want := range map[string]float64{
		"select * from sale join person on buyer = key":                                                                       60_000,
		"select * from sale join person on buyer = key where town like '%3'":                                                  6000,
		"select * from sale join calendar on day = id where year = 2001":                                                      12_000,
		"select * from sale join calendar on day = id where month = 5":                                                        5000,
		"select * from sale where day in (select a.id from calendar a join calendar b on a.year = b.year where b.id = 28400)": 12_000,
		"select * from calendar where id in (select day from sale)":                                                           1800,
		"select * from person left join (select * from sale where amount = 1) s on buyer = key":                               6000,
		"select name, street from sale join person on buyer = key group by name, street":                                      2000,
	} {
		root, estimates := mustOptimize(t, sql)
		if got := estimates[root]; got < want*0.7 || got > want*1.4 {
			t.Errorf("%s: estimated %.0f rows, want about %.0f", sql, got, want)
		}
	}
}

func TestWrittenOrderOnRequest(t *testing.T) {
	root, _ := mustOptimize(t, "select name from person, calendar, sale where id = day and buyer = key", conf.AutoConvertJoin.Name, "false")
	if got, want := shape(root), "inner[day=id](inner[key=buyer](person[key, name], sale[day, buyer]), calendar[id])"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStrictModeNeedsPartitionFilter(t *testing.T) {
	for sql, allowed := range map[string]bool{
		"select * from p": false,
		"select * from p where year = 2024 or n = 1":                 false,
		"select * from (select * from p) v where year = 2024":        true,
		"select * from p join t on a = year where a in (2023, 2024)": true,
		"select * from t": true,
	} {
		if _, _, err := optimize(t, sql, conf.MapredMode.Name, "strict"); (err == nil) != allowed {
			t.Errorf("%s: got error %v", sql, err)
		}
	}
}

func TestSubqueryOnBothSidesOfOuterJoinIsRefused(t *testing.T) {
	_, _, err := optimize(t, "select * from t left join u on exists (select * from p where n = a and year = x)")
	if !errors.Is(err, sqlerr.Unsupported) {
		t.Errorf("got %v", err)
	}
}

func TestUnknownRuleIsRefused(t *testing.T) {
	if _, _, err := optimize(t, "select 1", conf.DisabledRules.Name, "simplify,simplfy"); err == nil || !strings.Contains(err.Error(), `"simplfy"`) {
		t.Errorf("got %v", err)
	}
}

func repeat(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i + 1)
	}
	return strings.Join(items, separator)
}

// TestLargeQueriesStaySmall would not end if a pass grew exponentially.
func TestLargeQueriesStaySmall(t *testing.T) {
	for name, sql := range map[string]string{
		"chain of joins": "select s0.amount from sale s0 " + repeat(100, " ", func(i int) string {
			return fmt.Sprintf("join sale s%d on s%[1]d.day = s%d.buyer", i, i-1)
		}),
		"clique of joins": "select s0.amount from sale s0 " + repeat(40, " ", func(i int) string {
			return fmt.Sprintf("join sale s%d on s%[1]d.day = s0.day and s%[1]d.day > %[1]d", i)
		}),
		"doubling WITH": "with w0 as (select a from t), " + repeat(40, ", ", func(i int) string {
			return fmt.Sprintf("w%d as (select a from w%d where a > %[1]d union all select a from w%[2]d where a < %[1]d)", i, i-1)
		}) + " select * from w40 where a <> 7",
		"doubling expression": "with w0 as (select a from t), " + repeat(60, ", ", func(i int) string {
			return fmt.Sprintf("w%d as (select a * a a from w%d)", i, i-1)
		}) + " select * from w60 where a = 1",
		"many alternatives": "select b from t, u where " + repeat(3000, " or ", func(i int) string {
			return fmt.Sprintf("a = x and b = %d and y = %[1]d", i)
		}),
		"empty tables":  "select * from (select * from p where year = 1) v join u on n = x and year < y join t on a = y",
		"many branches": repeat(500, " union all ", func(i int) string { return fmt.Sprintf("select a from t where b = %d", i) }),
		"many columns":  "select " + repeat(2000, ", ", func(i int) string { return fmt.Sprintf("sum(a * %d + x)", i) }) + " from t, u",
		"many subqueries": "select " + repeat(100, ", ", func(i int) string {
			return fmt.Sprintf("(select count(*) from u where x < a + %d)", i)
		}) + " from t",
	} {
		t.Run(name, func(t *testing.T) {
			root, estimates := mustOptimize(t, sql)
			size := 0
			for n := range estimates {
				size++
				plan.VisitExprs(n, func(e plan.Expr) { plan.VisitColumns(e, func(*plan.Column) { size++ }) })
			}
			if _, ok := estimates[root]; !ok || size > 2*len(sql) {
				t.Errorf("%d characters became %d nodes and mentions of columns", len(sql), size)
			}
		})
	}
}
