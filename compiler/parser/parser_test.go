package parser

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"hs2d/compiler/ast"
	"hs2d/data/sqlerr"
)

// outline prints a tree without its spans and zero fields.
func outline(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if stringer, ok := v.Interface().(fmt.Stringer); ok && v.Kind() == reflect.Pointer {
			return stringer.String()
		}
		return outline(v.Elem())
	case reflect.Slice:
		var items []string
		for i := range v.Len() {
			items = append(items, outline(v.Index(i)))
		}
		return "[" + strings.Join(items, " ") + "]"
	case reflect.Struct:
		var fields []string
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; name != "Span" && !v.Field(i).IsZero() {
				fields = append(fields, name+":"+outline(v.Field(i)))
			}
		}
		return v.Type().Name() + "{" + strings.Join(fields, " ") + "}"
	}
	return fmt.Sprint(v.Interface())
}

func mustOutline(t *testing.T, sql string) string {
	t.Helper()
	statement, err := Parse(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return outline(reflect.ValueOf(statement))
}

func TestSpellingsOfOneMeaning(t *testing.T) {
	for _, pair := range [][2]string{
		{"select a or b and not c = d", "select a or (b and (not (c = d)))"},
		{"select a | b & c || d + e * f ^ -g", "select a | (b & concat(c, d + (e * (f ^ (-g)))))"},
		{"select a - b - c, a / b div c % d", "select (a - b) - c, ((a / b) div c) % d"},
		{"select a = b in (c), a < b == c", "select a = (b in (c)), (a < b) = c"},
		{"select a + b is null, a = b is not null", "select (a + b) is null, a = (b is not null)"},
		{"select a not between b and c and d", "select (not (a between b and c)) and d"},
		{"select a not like b, a ! regexp b, a != b", "select not (a like b), not (a rlike b), a <> b"},
		{"select a is distinct from b, a is unknown", "select not (a <=> b), a is null"},
		{"select a like any (b, c), a || b || c", "select likeany(a, b, c), concat(a, b, c)"},
		{"select extract(week from d), floor(d to hour), current_date", "select weekofyear(d), floor_hour(d), current_date()"},
		{"select substring(s from 1 for 2), position(a in b)", "select substring(s, 1, 2), position(a, b)"},
		{"select trim(leading c from s), trim(both from s), trim(both)", "select ltrim(s, c), trim(s), trim(`both`)"},
		{"select 30 days, ('1-2') year to month", "select interval 30 day, interval '1-2' year to month"},
		{`select 'a' "b", _UTF-8 0xE4B8AD, '\101\u0042\d\ud83d\ude00'`, "select 'ab', '中', 'ABd😀'"},
		{"\uFEFFSELECT /* c */ A\r\n-- d\r\nFROM T;", "select a from t"},
		{"from t select a where b", "select a from t where b"},
		{"select a x, b limit, c from t u", "select a as x, b as `limit`, c from t as u"},
		{"select * from ((select 1) as t)", "select * from (select 1) t"},
		{"select * from (((select 1)) union (select 2)) t", "select * from (select 1 union distinct select 2) t"},
		{"select a in ((select 1) union all (select 2))", "select a in (select 1 union all select 2)"},
		{"select 1 union select 2 minus select 3 limit 1", "((select 1 union select 2) except select 3) limit 1"},
		{"select 1 limit 1 union all select 2", "(select 1 limit 1) union all select 2"},
		{"select 1 from a, b left join c", "select 1 from (a inner join b) left outer join c"},
		{"select 1 group by (a, b) with cube order by (a desc, b)", "select 1 group by cube(a, b) order by a desc, b asc"},
		{"select 1 order by (a + b) * c limit 2 offset 1", "select 1 order by ((a + b) * c) limit 1, 2"},
		{"select f() over (distribute by a sort by b rows 1 preceding)", "select f() over (partition by a order by b rows between 1 preceding and current row)"},
		{"insert into t (select 1)", "insert into table t select 1"},
		{"from t map a using 'cat' as b", "select transform(a) using 'cat' as (b string) from t"},
		{"create table `d.t` (a numeric, b double precision)", "create table d.t (a decimal(10,0), b double)"},
		{"alter table t recover partitions", "msck repair table t add partitions"},
	} {
		// Whether a name was quoted matters only to regular expressions.
		got, want := mustOutline(t, pair[0]), strings.ReplaceAll(mustOutline(t, pair[1]), " Quoted:true", "")
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", pair[0], got, want)
		}
	}
}

func TestLiteralsAndNames(t *testing.T) {
	number := func(kind ast.LiteralKind, value string) string {
		return fmt.Sprintf("Literal{Kind:%d Value:%s}", kind, value)
	}
	for sql, want := range map[string]string{
		"12":       number(ast.IntegerLiteral, "12"),
		"12Y":      number(ast.TinyIntLiteral, "12"),
		"1.50":     number(ast.DecimalLiteral, "1.50"),
		".5":       number(ast.DecimalLiteral, ".5"),
		"1E2BD":    number(ast.DecimalLiteral, "1e2"),
		"1.e-2":    number(ast.DoubleLiteral, "1.e-2"),
		"2d":       number(ast.DoubleLiteral, "2"),
		`'\%\\'`:   number(ast.StringLiteral, `\%\`),
		"1e2x":     "Name{Name:1e2x}",
		"Date":     "Name{Name:date}",
		"interval": "Name{Name:interval}",
		"`A``b`":   "Name{Name:a`b Quoted:true}",
		"t.2x":     "Field{Base:Name{Name:t} Name:Name{Name:2x}}",
		"t.end":    "Field{Base:Name{Name:t} Name:Name{Name:end}}",
		"_a-1":     "Binary{Op:- Left:Name{Name:_a} Right:" + number(ast.IntegerLiteral, "1") + "}",
		"d.t.*":    "Star{Qualifier:[d t]}",
	} {
		e, err := ParseExpr(sql)
		if err != nil {
			t.Errorf("%s: %v", sql, err)
		} else if got := outline(reflect.ValueOf(e)); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func TestSpans(t *testing.T) {
	const sql = "select '中',\n  (a + b) * c -- d\nfrom Db.T x"
	query, err := ParseQuery(sql)
	if err != nil {
		t.Fatal(err)
	}
	block := query.Body.(*ast.Select)
	if product := block.Items[1].Expr; product.Source() != "(a + b) * c" || product.Pos() != (sqlerr.Pos{Line: 2, Column: 2}) {
		t.Errorf("the product is %q at %v", product.Source(), product.Pos())
	}
	if name := block.From.(*ast.Table).Name; name.Text != "Db.T" || !strings.HasPrefix(sql[name.Offset:], "Db.T") {
		t.Errorf("the table is %q at byte %d", name.Text, name.Offset)
	}
}

func TestErrors(t *testing.T) {
	for sql, want := range map[string]string{
		"":                                   "ParseException line 1:0 cannot recognize input near '<EOF>' '<EOF>' '<EOF>': expected a statement",
		"select a,\n from t":                 "ParseException line 2:1 cannot recognize input near 'from' 't' '<EOF>': expected an expression",
		"select 1; select 2":                 "line 1:10 cannot recognize input near 'select' '2' '<EOF>': expected the end of the statement",
		"select '中'，2":                       "line 1:10 character '，' (U+FF0C) not supported here",
		"select 'abc":                        "line 1:7 the string is never closed",
		"select 1 /* a":                      "line 1:9 the comment is never closed",
		"create table t (from int)":          "this reserved word is one only in backquotes",
		"select cast(1 as char(256))":        "line 1:17 char length 256 is outside 1 to 255",
		"create table t (a int) location ''": "line 1:32 the location is empty",
		"select 1 limit -1":                  "expected a whole number",
		"grant alter on t to user u":         "Not supported: privileges other than",
		"add jar":                            "a path",
	} {
		if _, err := Parse(sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", sql, err, want)
		}
	}
}

func TestLongChainsAreFlat(t *testing.T) {
	const n = 5 * MaxDepth
	e, err := ParseExpr("a = 1" + strings.Repeat(" or a = 1", n))
	if err != nil || len(e.(*ast.Logical).Operands) != n+1 {
		t.Errorf("OR: %v", err)
	}
	query, err := ParseQuery("select 1" + strings.Repeat(" union all select 1", n))
	if err != nil || len(query.Body.(*ast.SetOperation).Inputs) != n+1 {
		t.Errorf("UNION ALL: %v", err)
	}
	if _, err := ParseExpr("a" + strings.Repeat(" + a", 2000)); err != nil {
		t.Errorf("a sum of 2,000 columns: %v", err)
	}
}

func TestDepthIsLimited(t *testing.T) {
	deep := func(text string) string { return strings.Repeat(text, MaxDepth+1) }
	for _, sql := range []string{
		deep("("), "select " + deep("("), "select " + deep("not "), "select " + deep("f("), "select a" + deep("+a"),
		"select a" + deep(".b"), "select 1 from " + deep("("), "select 1 from t" + deep(" join t"),
		"select 1 from t" + deep(" lateral view f(a) v"), deep("with a as ("), "select cast(1 as " + deep("array<"),
		"select 1" + deep(" union select 1 union all select 1"), "select 1" + deep(" order by (1 + (select 1"),
		"select " + strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat("+a", 100)+")", 100),
	} {
		if _, err := Parse(sql); !errors.Is(err, sqlerr.Parse) || !strings.Contains(err.Error(), "nested deeper") {
			t.Errorf("%.40s: %.100v", sql, err)
		}
	}
}

func TestQuotingReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a07u%_\\'\"`\x00\x01\t\r\n ;é中😀")
	for range 2000 {
		text := make([]rune, 1+random.IntN(8))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		want := string(text)
		if e, err := ParseExpr(QuoteString(want)); err != nil || e.(*ast.Literal).Value != want {
			t.Fatalf("the string %q: %v, %v", want, e, err)
		}
		if e, err := ParseExpr(QuoteName(want)); err != nil || e.(*ast.Name).Name != want {
			t.Fatalf("the name %q: %v, %v", want, e, err)
		}
	}
}

var samples = []string{
	"with c (a) as (select /*+ mapjoin(b) */ distinct a . * , f ( x ) over ( w rows between 1 preceding and current row ) from t tablesample ( 10M ) a lateral view outer explode ( m ) v as k , v left semi join u using ( k ) where x not in ( 1 , _utf-8 0x41 ) group by a grouping sets ( ( ) , a ) window w as ( order by a nulls last ) ) select case when a then interval '1' day end , cast ( a [ 0 ] as map < int , struct < a : date > > ) from c",
	"from t insert overwrite local directory 'd' row format delimited fields terminated by ',' select a insert into u partition ( p = 1 , q ) ( a ) select b limit 1",
	"merge into t using u on a when matched and b then update set a = 1 when not matched then insert values ( 1 )",
	"create external table t ( a int default 1 not null comment 'c' , primary key ( a ) disable ) partitioned by ( p string ) clustered by ( a ) sorted by ( a ) into 2 buckets skewed by ( a ) on ( 1 ) stored as orc tblproperties ( 'a' = 'b' )",
	"explain extended alter table t partition ( p = 1 ) change column a b int after c cascade",
	"describe formatted d . t partition ( p = 1 ) a . $ elem $",
	"dfs -put 'a b' /c",
}

// A statement with words lost, repeated or swapped gives a tree or an error, never a panic.
func TestMangledStatements(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	all := strings.Fields(strings.Join(samples, " "))
	for _, sample := range samples {
		mustOutline(t, sample)
		for range 2000 {
			words := strings.Fields(sample)
			words[random.IntN(len(words))] = all[random.IntN(len(all))]
			sql := strings.Join(words, " ")
			sql = sql[:len(sql)-random.IntN(2)*random.IntN(len(sql))]
			if _, err := Parse(sql); err != nil && !errors.Is(err, sqlerr.Parse) && !errors.Is(err, sqlerr.Unsupported) {
				t.Fatalf("%s: %v", sql, err)
			}
		}
	}
}
