package plan

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// Expr is a typed scalar expression. All its casts are explicit.
type Expr interface {
	Type() *types.Type
	// Operands returns the sub-expressions. The slice is read-only.
	Operands() []Expr
	// WithOperands returns a copy that has the given operands instead.
	WithOperands(operands []Expr) Expr
}

// Column is a value that one node produces. Its identity is its pointer.
type Column struct {
	Name     string // only for EXPLAIN and messages
	DataType *types.Type
}

// NewColumn returns a column that is unlike any other.
func NewColumn(name string, t *types.Type) *Column { return &Column{Name: name, DataType: t} }

// Literal is a constant.
type Literal struct {
	Value *vector.Vector // one flat row
}

// Call applies a scalar function, operator or cast. Calls with the same name,
// result type and arguments are equal, unless they are volatile.
type Call struct {
	// Name is the function's main name, an operator's symbol, or CastName.
	Name     string
	Function *function.Scalar
	Args     []Expr
}

// CastName is the name of a Call that casts its argument to its result type.
const CastName = "cast"

// CompareOp is a comparison operator.
type CompareOp uint8

// The comparison operators. NotDistinct is <=>, which is never NULL.
const (
	Equal CompareOp = iota
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	NotDistinct
)

// Compare compares two values in the order of vector.Compare. They have the same
// layout and, if they are decimals, the same scale.
type Compare struct {
	Op          CompareOp
	Left, Right Expr
}

// And is the conjunction of two or more booleans.
type And struct{ Terms []Expr }

// Or is the disjunction of two or more booleans.
type Or struct{ Terms []Expr }

// Not negates a boolean.
type Not struct{ Operand Expr }

// IsNull tests for NULL.
type IsNull struct{ Operand Expr }

// In tests membership in a list of constants, which may hold NULLs. They compare
// with the operand as the sides of a Compare do.
type In struct {
	Operand Expr
	Values  *vector.Vector
}

// Case gives the result of the first condition that is true, or else Else. A result
// is only evaluated for the rows that take it. All results have Else's type.
type Case struct {
	Conditions []Expr
	Results    []Expr
	Else       Expr
}

// SubqueryKind says how a subquery gives a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	// ScalarSubquery is the one column of the query's one row, or NULL if it has none.
	ScalarSubquery SubqueryKind = iota
	// ExistsSubquery says whether the query has rows.
	ExistsSubquery
	// AnySubquery is the OR of Test over the query's rows: x IN (...) has the test
	// x = column.
	AnySubquery
)

// Subquery is a query inside an expression. It is correlated if it mentions columns
// of the enclosing query. The optimiser turns every subquery into joins.
type Subquery struct {
	Kind  SubqueryKind
	Query Node
	Test  Expr // of an AnySubquery, over Query's columns and the enclosing query's
}
