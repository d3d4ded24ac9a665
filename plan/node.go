package plan

import (
	"hs2d/data/vector"
	"hs2d/function"
)

// Node is a relational operator. Unless it says otherwise, it keeps the order of its rows.
type Node interface {
	// Columns returns what the node produces, in order, none twice. The slice is read-only.
	Columns() []*Column
	// Inputs returns the nodes that it reads. The slice is read-only.
	Inputs() []Node
}

// Assignment gives a column the value of an expression. Expr is Column itself for
// a column that is passed on unchanged.
type Assignment struct {
	Column *Column
	Expr   Expr
}

// Values is rows that are known at compile time. A SELECT with no FROM reads one
// row of no columns, and a plan that is known to be empty has no rows.
type Values struct {
	Output []*Column
	Rows   *vector.Batch
}

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Input     Node
	Condition Expr
}

// Project computes new rows from its input's. It produces only its assignments.
type Project struct {
	Input       Node
	Assignments []Assignment
}

// Aggregate groups rows by Keys and produces the keys and then the calls, in no
// promised order. With no keys it gives exactly one row. With no calls it is DISTINCT.
type Aggregate struct {
	Input Node
	Keys  []Assignment
	Calls []AggregateCall
	// Dependent has the positions of keys that probably follow from the others. It is only a hint.
	Dependent []int
}

// AggregateCall is one aggregate function of an Aggregate.
type AggregateCall struct {
	Column   *Column
	Name     string // the function's main name
	Function *function.Aggregate
	Args     []Expr
	Distinct bool
	Filter   Expr // if set, only rows for which it is true count
}

// Expand gives each input row once for each of Rows, which has an expression for
// each output column. Beneath an Aggregate it makes grouping sets.
type Expand struct {
	Input  Node
	Output []*Column
	Rows   [][]Expr
}

// SortKey is one key of an ordering.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Sort orders rows. Rows with equal keys keep their order.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// NoLimit is the Count of a Limit that only has an offset.
const NoLimit = -1

// Limit skips Offset rows and keeps the next Count. Straight above a Sort it runs as a top-N.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// Distribute is DISTRIBUTE BY and SORT BY. It deals the rows into Parts parts and
// gives part after part, each ordered by Keys. When its rows are written, with only
// filters and projections between, part n goes to the output's part n.
type Distribute struct {
	Input Node
	// Part is an int from 0 to Parts-1. It is nil if there is only one part.
	Part  Expr
	Parts int
	Keys  []SortKey
}

// Union gives all rows of each branch in turn. Column i of each branch becomes
// Output[i], whose type it has.
type Union struct {
	Branches []Node
	Output   []*Column
}

// Generate joins each input row to the rows that a table function makes of it. It
// produces the input's columns and then Output.
type Generate struct {
	Input    Node
	Name     string
	Function *function.Table
	Args     []Expr
	Output   []*Column
	// Outer keeps a row that generates nothing, with NULLs.
	Outer bool
}

// Shared is a query that several places read: a common table expression, or the
// source of a multi-insert. It is not correlated, and it runs once.
type Shared struct {
	Name  string
	Query Node
	// Once keeps the optimiser from copying the query into each of several readers.
	Once bool
}

// SharedScan reads a Shared. Output[i] has the values of Source[i], a column of its
// query. That query is not among the node's inputs.
type SharedScan struct {
	Shared *Shared
	Source []*Column
	Output []*Column
}

// Within returns which of the rows with ranks from first up to end are kept, counting
// from first. A nil limit keeps them all.
func (n *Limit) Within(first, end int64) (from, to int) {
	if n == nil {
		return 0, int(end - first)
	}
	start := min(max(n.Offset, first), end)
	if n.Count != NoLimit && end-n.Offset > n.Count {
		end = max(n.Offset+n.Count, start)
	}
	return int(start - first), int(end - first)
}

// Reached reports whether nothing is kept after the given number of rows. n may be nil.
func (n *Limit) Reached(rows int64) bool {
	return n != nil && n.Count != NoLimit && rows-n.Offset >= n.Count
}
