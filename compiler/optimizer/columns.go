package optimizer

import (
	"slices"

	"hs2d/plan"
)

// columnSet is a set of columns. Nothing iterates over one to shape a plan.
type columnSet map[*plan.Column]bool

func setOf(columns []*plan.Column) columnSet {
	set := make(columnSet, len(columns))
	for _, column := range columns {
		set[column] = true
	}
	return set
}

// add adds the columns that e mentions.
func (s columnSet) add(e plan.Expr) {
	plan.VisitColumns(e, func(column *plan.Column) { s[column] = true })
}

// covers reports whether e mentions no column outside the set.
func (s columnSet) covers(e plan.Expr) bool {
	return !plan.Contains(e, func(e plan.Expr) bool {
		column, ok := e.(*plan.Column)
		return ok && !s[column]
	})
}

// touches reports whether e mentions a column of the set.
func (s columnSet) touches(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		column, ok := e.(*plan.Column)
		return ok && s[column]
	})
}

// supplies reports whether e mentions columns, all from the set.
func (s columnSet) supplies(e plan.Expr) bool { return s.touches(e) && s.covers(e) }

// mentioned returns the columns in exprs, each once, in order of appearance.
func mentioned(exprs ...plan.Expr) []*plan.Column { return plan.WithMentioned(nil, exprs...) }

// twin returns a new column with the name and type of another.
func twin(column *plan.Column) *plan.Column { return plan.NewColumn(column.Name, column.Type()) }

func twins(columns []*plan.Column) []*plan.Column { return mapped(columns, twin) }

// columnFor returns a new column to hold the value of e.
func columnFor(e plan.Expr) *plan.Column {
	if column, ok := e.(*plan.Column); ok {
		return twin(column)
	}
	return plan.NewColumn("_expr", e.Type())
}

// substitution says what to put in the place of columns.
type substitution map[*plan.Column]plan.Expr

// definitions returns the substitution that undoes some assignments.
func definitions(assignments []plan.Assignment) substitution {
	s := make(substitution, len(assignments))
	for _, assignment := range assignments {
		s[assignment.Column] = assignment.Expr
	}
	return s
}

// replacing returns the substitution of to[i] for from[i].
func replacing[E plan.Expr](from []*plan.Column, to []E) substitution {
	return definitions(assign(from, to))
}

func (s substitution) apply(e plan.Expr) plan.Expr {
	return plan.Rewrite(e, func(e plan.Expr) plan.Expr {
		if column, ok := e.(*plan.Column); ok && s[column] != nil {
			return s[column]
		}
		return e
	})
}

// assign gives columns[i] the value of exprs[i].
func assign[E plan.Expr](columns []*plan.Column, exprs []E) []plan.Assignment {
	assignments := make([]plan.Assignment, len(columns))
	for i, column := range columns {
		assignments[i] = plan.Assignment{Column: column, Expr: exprs[i]}
	}
	return assignments
}

// passesOn reports whether an assignment keeps its column as it is.
func passesOn(a plan.Assignment) bool { return a.Expr == plan.Expr(a.Column) }

// exactly returns n with just the given columns, which it has, in their order.
func exactly(n plan.Node, columns []*plan.Column) plan.Node {
	if slices.Equal(n.Columns(), columns) {
		return n
	}
	if project, ok := n.(*plan.Project); ok {
		exprs := plan.Pick(plan.ExprsOf(project.Assignments), n.Columns(), columns)
		return &plan.Project{Input: project.Input, Assignments: assign(columns, exprs)}
	}
	return &plan.Project{Input: n, Assignments: plan.PassOn(columns)}
}

// extended returns n with some more columns.
func extended(n plan.Node, more ...plan.Assignment) plan.Node {
	if len(more) == 0 {
		return n
	}
	return &plan.Project{Input: n, Assignments: append(plan.PassOn(n.Columns()), more...)}
}
