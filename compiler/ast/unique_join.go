package ast

// UniqueJoin is FROM UNIQUEJOIN [PRESERVE] table (keys), ..., an item of FROM that joins
// all its tables by one list of keys.
type UniqueJoin struct {
	Span
	Inputs []UniqueJoinInput
}

// UniqueJoinInput is one table of a UniqueJoin.
type UniqueJoinInput struct {
	// Preserve keeps the table's rows that not every other table matches.
	Preserve bool
	Table    *Table
	Keys     []Expr
}

func (*UniqueJoin) tableExpr() {}
