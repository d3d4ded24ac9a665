package plan

import (
	"hs2d/data/catalog"
	"hs2d/data/types"
)

// Statement is a compiled statement: a *Query, *Write, *Explain or Command.
type Statement interface {
	// ResultColumns describes the rows that the statement gives, if any.
	ResultColumns() []catalog.Column
}

// Query is a statement that gives the rows of its job's one root.
type Query struct {
	// Result names the root's columns as clients see them.
	Result []catalog.Column
	Job    *Job
}

// ResultColumns implements Statement.
func (q *Query) ResultColumns() []catalog.Column { return q.Result }

// Explain describes a statement. Under Analyze its job is run first, and its rows dropped.
type Explain struct {
	Statement         Statement
	Extended, Analyze bool
}

// ResultColumns implements Statement.
func (*Explain) ResultColumns() []catalog.Column {
	return []catalog.Column{{Name: "Explain", Type: types.String}}
}
