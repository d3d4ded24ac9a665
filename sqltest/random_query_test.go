package sqltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes random queries whose answers, as sets of rows, are fully determined.
type generator struct {
	*rand.Rand
	// classic keeps to what Hive 2.3 runs without its cost-based optimiser.
	classic bool
	names   int
	tables  []relation // those in reach, common table expressions included
}

// field is something that a query can mention.
type field struct {
	sql  string
	kind kind
}

type relation struct {
	sql    string
	fields []field
}

func newGenerator(seed uint64, classic bool) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), classic: classic}
	for _, table := range randomTables {
		if table.rows > 0 || g.oneIn(4) {
			g.tables = append(g.tables, relation{table.name, randomColumns})
		}
	}
	return g
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) kinds(most int) []kind {
	kinds := make([]kind, 1+g.IntN(most))
	for i := range kinds {
		kinds[i] = g.kind()
	}
	return kinds
}

func (g *generator) statement() string {
	var with []string
	for g.oneIn(4) {
		query, name := g.query(1, nil, append(g.kinds(3), integer)), g.name("w")
		with = append(with, fmt.Sprintf("%s as (%s)", name, query.sql))
		g.tables = append(g.tables, relation{name, query.fields}, relation{name, query.fields})
	}
	sql := g.query(1+g.IntN(2), nil, g.kinds(4)).sql
	if len(with) > 0 {
		return "with " + strings.Join(with, ", ") + " " + sql
	}
	return sql
}

// query gives columns of the given kinds, and may mention the outer fields.
func (g *generator) query(depth int, outer []field, kinds []kind) relation {
	fields := make([]field, len(kinds))
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = g.name("c")
		fields[i] = field{names[i], kind}
	}
	sql := g.block(depth, outer, fields)
	if depth > 0 && g.oneIn(7) {
		operator := pick(g, "union all", "union all", "union")
		if !g.classic && g.oneIn(3) {
			operator = pick(g, "intersect", "except", "intersect all", "except all")
		}
		return relation{fmt.Sprintf("%s %s %s", sql, operator, g.block(depth-1, outer, fields)), fields}
	}
	if g.oneIn(7) {
		sql += fmt.Sprintf(" order by %s limit %d", g.ordering(names), g.IntN(8))
	}
	return relation{sql, fields}
}

func (g *generator) ordering(keys []string) string {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i] += pick(g, "", "", " desc", " nulls last", " desc nulls first")
	}
	return strings.Join(keys, ", ")
}

// block writes one SELECT.
func (g *generator) block(depth int, outer, output []field) string {
	from := g.from(depth, outer)
	s := scope{generator: g, fields: from.fields, outer: outer, depth: depth}
	tail := " from " + from.sql
	if conditions := s.where(); len(conditions) > 0 {
		tail += " where " + strings.Join(conditions, " and ")
	}
	if g.classic {
		s.depth = 0
	}
	head, item := "select ", func(k kind) string { return s.expr(k, 2) }
	switch g.IntN(9) {
	case 0, 1, 2:
		var clauses string
		s, clauses = s.grouped()
		tail += clauses
	case 3:
		head += "distinct "
		s.depth = 0
	case 4:
		item = s.windowed
	}
	items := make([]string, len(output))
	for i, f := range output {
		items[i] = item(f.kind) + " as " + f.sql
	}
	if s.aggregates != "" && !strings.Contains(tail, s.aggregates) {
		// Without GROUP BY, only a call makes the query an aggregate.
		items[0] = fmt.Sprintf("case when %s >= 0 then %s end as %s", s.aggregates, item(output[0].kind), output[0].sql)
	}
	return head + strings.Join(items, ", ") + tail
}

func (g *generator) from(depth int, outer []field) relation {
	from := g.source(depth, outer)
	for joins := 0; joins < 1+depth && g.oneIn(2); joins++ {
		right := g.source(depth-1, outer)
		both := scope{generator: g, fields: slices.Concat(from.fields, right.fields)}
		kind := pick(g, "join", "join", "join", "left join", "left join", "right join", "full join", "left semi join", "left anti join")
		if g.classic && kind == "left anti join" {
			kind = "join"
		}
		on := g.link(from.fields, right.fields)
		for g.oneIn(3) {
			on += pick(g, " and ", " and ", " and ", " or ") + pick(g, both.condition(1), g.link(from.fields, right.fields))
		}
		from.sql = fmt.Sprintf("%s %s %s on %s", from.sql, kind, right.sql, on)
		if kind != "left semi join" && kind != "left anti join" {
			from.fields = both.fields
		}
	}
	return from
}

// link relates a field of each side, mostly by an equality.
func (g *generator) link(left, right []field) string {
	operator := pick(g, "=", "=", "=", "=", "=", "=", "=", "<=>", "<", "<>")
	if g.classic && operator != "<=>" {
		operator = "="
	}
	for range 20 {
		if a, b := pick(g, left...), pick(g, right...); a.kind == b.kind {
			return fmt.Sprintf("(%s %s %s)", a.sql, operator, b.sql)
		}
	}
	return "(1 = 1)"
}

func (g *generator) source(depth int, outer []field) relation {
	source, alias := pick(g, g.tables...), g.name("t")
	if depth > 0 && g.oneIn(3) {
		if g.classic {
			outer = nil
		}
		source = g.query(depth-1, outer, append(g.kinds(3), integer))
		source.sql = "(" + source.sql + ")"
	}
	fields := slices.Clone(source.fields)
	for i := range fields {
		fields[i].sql = alias + "." + fields[i].sql
	}
	return relation{source.sql + " " + alias, fields}
}

func (s scope) where() []string {
	var conditions []string
	plain := s
	if s.classic {
		plain.depth = 0
	}
	if len(s.outer) > 0 && !s.oneIn(4) {
		conditions = append(conditions, s.link(s.fields, s.outer))
	}
	if s.depth > 0 && s.oneIn(3) && (!s.classic || len(s.outer) == 0) {
		conditions = append(conditions, s.subqueryTest())
	}
	for len(conditions) < 3 && s.oneIn(2) {
		conditions = append(conditions, plain.condition(2))
	}
	return conditions
}

// grouped returns the scope after GROUP BY, and its clauses.
func (s scope) grouped() (scope, string) {
	rows := scope{generator: s.generator, fields: s.fields}
	after := scope{generator: s.generator, outer: s.outer, aggregates: "count(*)"}
	var keys []string
	for range s.IntN(4) {
		if key := pick(s.generator, s.fields...); !slices.Contains(keys, key.sql) {
			keys, after.fields = append(keys, key.sql), append(after.fields, key)
		}
	}
	clauses, sets := "", len(keys) > 0 && s.oneIn(4)
	switch {
	case sets:
		clauses = fmt.Sprintf(" group by %s(%s)", pick(s.generator, "rollup", "cube"), strings.Join(keys, ", "))
	case len(keys) > 0:
		clauses = " group by " + strings.Join(keys, ", ")
	}
	if len(keys) > 0 {
		after.aggregates = ""
	}
	for range 3 {
		kind := s.kind()
		after.fields = append(after.fields, field{rows.aggregate(kind, !sets), kind})
	}
	if s.oneIn(3) {
		clauses += " having " + after.condition(1)
	}
	return after, clauses
}

func (s scope) aggregate(k kind, distinct bool) string {
	modifier := ""
	if distinct && s.oneIn(5) {
		modifier = "distinct "
	}
	switch {
	case k == integer && s.oneIn(4):
		return "count(*)"
	case k == integer && s.oneIn(3):
		return fmt.Sprintf("count(%s%s)", modifier, pick(s.generator, s.fields...).sql)
	case k.numeric() && s.oneIn(2):
		return fmt.Sprintf("sum(%s%s)", modifier, s.expr(k, 1))
	}
	return fmt.Sprintf("%s(%s)", pick(s.generator, "min", "max"), s.expr(k, 1))
}

// windowed writes a select item that may be a window function. Peers get the same value.
func (s scope) windowed(k kind) string {
	s.depth, s.outer = 0, nil
	if s.oneIn(2) {
		return s.expr(k, 1)
	}
	over := "order by " + s.ordering([]string{pick(s.generator, s.fields...).sql})
	if s.oneIn(2) {
		over = "partition by " + pick(s.generator, s.fields...).sql + pick(s.generator, "", " "+over)
	}
	if k == integer && strings.Contains(over, "order") && s.oneIn(2) {
		return fmt.Sprintf("%s() over (%s)", pick(s.generator, "rank", "dense_rank"), over)
	}
	return fmt.Sprintf("%s over (%s)", s.aggregate(k, false), over)
}

// enclosing returns what a subquery may mention of the queries around it.
func (s scope) enclosing() []field {
	switch {
	case s.oneIn(5):
		return nil
	case s.oneIn(3):
		return slices.Concat(s.fields, s.outer)
	}
	return s.fields
}

func (s scope) subqueryTest() string {
	not, k := pick(s.generator, "", "not "), s.kind()
	query := s.query(s.depth-1, s.enclosing(), []kind{k}).sql
	if s.oneIn(2) {
		return fmt.Sprintf("%sexists (%s)", not, query)
	}
	s.depth = 0
	return fmt.Sprintf("%s %sin (%s)", s.expr(k, 1), not, query)
}

// scalarSubquery writes a subquery that has at most one row.
func (s scope) scalarSubquery(k kind) string {
	outer := s.enclosing()
	from := s.from(s.depth-1, outer)
	inner := scope{generator: s.generator, fields: from.fields, outer: outer, depth: s.depth - 1}
	tail := " from " + from.sql
	if conditions := inner.where(); len(conditions) > 0 {
		tail += " where " + strings.Join(conditions, " and ")
	}
	inner.depth, inner.outer = 0, nil
	if s.oneIn(4) {
		name := s.name("c")
		return fmt.Sprintf("(select %s as %s%s order by %s limit 1)", inner.expr(k, 1), name, tail, s.ordering([]string{name}))
	}
	return fmt.Sprintf("(select %s%s%s)", inner.aggregate(k, true), tail, pick(s.generator, "", "", "", " having count(*) < 2"))
}
