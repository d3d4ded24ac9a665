package sqltest

import (
	"fmt"
	"strings"
)

// kind is a family of types whose values the generator mixes freely.
type kind int

const (
	integer kind = iota
	fixed
	floating
	text
	day
)

func (k kind) numeric() bool { return k <= floating }

func (g *generator) kind() kind {
	return pick(g, integer, integer, integer, integer, fixed, floating, text, text, day)
}

// literal draws on few values, so that rows match. Sums of its doubles are exact.
func (g *generator) literal(k kind) string {
	switch k {
	case integer:
		return fmt.Sprintf("(%d)", g.IntN(7)-1)
	case fixed:
		return pick(g, "0.5", "1.25", "2.0", "3.75", "(-1.5)")
	case floating:
		return fmt.Sprintf("cast(%s as double)", pick(g, "0.5", "1", "2", "2.5", "-3"))
	case text:
		return pick(g, "'a'", "'ab'", "'b'", "'B'", "'ca'", "''")
	}
	return fmt.Sprintf("date '2024-0%d-2%d'", 2+g.IntN(2), 7+g.IntN(3))
}

// scope is what an expression may mention.
type scope struct {
	*generator
	fields, outer []field
	// depth is how deeply subqueries may nest.
	depth int
	// aggregates is a call that the query must have to be an aggregate, if any.
	aggregates string
}

func (s scope) leaf(k kind) string {
	fields := s.fields
	if len(s.outer) > 0 && !s.classic && s.oneIn(8) {
		fields = s.outer
	}
	for range 12 {
		if f := pick(s.generator, fields...); f.kind == k {
			return f.sql
		}
	}
	return s.literal(k)
}

func (s scope) expr(k kind, size int) string {
	if size == 0 || !s.oneIn(3) {
		return s.leaf(k)
	}
	operand := func(k kind) string {
		if s.oneIn(3) {
			return s.literal(k)
		}
		return s.expr(k, size-1)
	}
	switch choice := s.IntN(8); {
	case choice == 0:
		return fmt.Sprintf("coalesce(%s, %s)", s.expr(k, size-1), operand(k))
	case choice == 1:
		return fmt.Sprintf("case when %s then %s%s end", s.condition(size-1), operand(k), pick(s.generator, "", " else "+operand(k)))
	case choice <= 3 && s.depth > 0 && !s.classic:
		return s.scalarSubquery(k)
	case k == integer && choice == 4:
		return pick(s.generator, "length("+operand(text)+")", "month("+operand(day)+")", "abs("+operand(k)+")", "("+operand(k)+" % 3)")
	case k == integer:
		return fmt.Sprintf("(%s %s %s)", operand(k), pick(s.generator, "+", "-", "*"), operand(k))
	case k.numeric():
		return fmt.Sprintf("(%s %s %s)", operand(k), pick(s.generator, "+", "-"), operand(pick(s.generator, k, integer)))
	case k == text:
		return pick(s.generator, "upper("+operand(k)+")", "substr("+operand(k)+", 1, 1)", "("+operand(k)+" || "+operand(k)+")",
			"cast("+operand(integer)+" as string)")
	}
	return operand(k)
}

func (s scope) condition(size int) string {
	k := s.kind()
	other := k
	if k.numeric() && s.oneIn(4) {
		other = pick(s.generator, integer, fixed, floating)
	}
	operator := pick(s.generator, "=", "=", "<>", "<", "<=", ">", ">=", "<=>")
	not := pick(s.generator, "", "", "not ")
	switch choice := s.IntN(14); {
	case choice <= 1 && size > 0:
		return fmt.Sprintf("(%s or %s)", s.condition(size-1), s.condition(size-1))
	case choice == 2 && size > 0:
		return fmt.Sprintf("(%s(%s and %s))", not, s.condition(size-1), s.condition(size-1))
	case choice == 3 && size > 0:
		common := scope{generator: s.generator, fields: s.fields}.condition(0)
		return fmt.Sprintf("(%s and %s or %s and %s)", common, s.condition(size-1), s.condition(size-1), common)
	case choice == 4 && s.depth > 0:
		return "(" + s.subqueryTest() + ")"
	case choice == 5 || choice == 6:
		return fmt.Sprintf("(%s is %snull)", s.expr(k, size), not)
	case choice == 7:
		list := []string{s.literal(other), s.literal(other), pick(s.generator, s.literal(other), s.literal(other), "null")}
		return fmt.Sprintf("(%s %sin (%s))", s.expr(k, size), not, strings.Join(list, ", "))
	case choice == 8:
		return fmt.Sprintf("(%s %sbetween %s and %s)", s.expr(k, size), not, s.literal(other), s.leaf(other))
	case choice == 9:
		return fmt.Sprintf("(%s %slike %s)", s.expr(text, size), not, pick(s.generator, "'a%'", "'%b'", "'_'"))
	case choice <= 11:
		return fmt.Sprintf("(%s %s %s)", s.expr(k, size), operator, s.literal(other))
	}
	return fmt.Sprintf("(%s %s %s)", s.expr(k, size), operator, s.expr(other, size))
}
