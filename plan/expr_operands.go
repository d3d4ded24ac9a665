package plan

import (
	"slices"

	"hs2d/data/types"
)

// Type implements Expr.
func (e *Column) Type() *types.Type { return e.DataType }

// Operands implements Expr.
func (e *Column) Operands() []Expr { return nil }

// WithOperands implements Expr.
func (e *Column) WithOperands([]Expr) Expr { return e }

// Type implements Expr.
func (e *Literal) Type() *types.Type { return e.Value.Type }

// Operands implements Expr.
func (e *Literal) Operands() []Expr { return nil }

// WithOperands implements Expr.
func (e *Literal) WithOperands([]Expr) Expr { return e }

// Type implements Expr.
func (e *Call) Type() *types.Type { return e.Function.Result }

// Operands implements Expr.
func (e *Call) Operands() []Expr { return e.Args }

// WithOperands implements Expr.
func (e *Call) WithOperands(operands []Expr) Expr {
	return &Call{Name: e.Name, Function: e.Function, Args: operands}
}

// Type implements Expr.
func (e *Compare) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *Compare) Operands() []Expr { return []Expr{e.Left, e.Right} }

// WithOperands implements Expr.
func (e *Compare) WithOperands(operands []Expr) Expr {
	return &Compare{Op: e.Op, Left: operands[0], Right: operands[1]}
}

// Type implements Expr.
func (e *And) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *And) Operands() []Expr { return e.Terms }

// WithOperands implements Expr.
func (e *And) WithOperands(operands []Expr) Expr { return &And{Terms: operands} }

// Type implements Expr.
func (e *Or) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *Or) Operands() []Expr { return e.Terms }

// WithOperands implements Expr.
func (e *Or) WithOperands(operands []Expr) Expr { return &Or{Terms: operands} }

// Type implements Expr.
func (e *Not) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *Not) Operands() []Expr { return []Expr{e.Operand} }

// WithOperands implements Expr.
func (e *Not) WithOperands(operands []Expr) Expr { return &Not{Operand: operands[0]} }

// Type implements Expr.
func (e *IsNull) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *IsNull) Operands() []Expr { return []Expr{e.Operand} }

// WithOperands implements Expr.
func (e *IsNull) WithOperands(operands []Expr) Expr { return &IsNull{Operand: operands[0]} }

// Type implements Expr.
func (e *In) Type() *types.Type { return types.Boolean }

// Operands implements Expr.
func (e *In) Operands() []Expr { return []Expr{e.Operand} }

// WithOperands implements Expr.
func (e *In) WithOperands(operands []Expr) Expr {
	return &In{Operand: operands[0], Values: e.Values}
}

// Type implements Expr.
func (e *Case) Type() *types.Type { return e.Else.Type() }

// Operands returns the conditions, the results and Else.
func (e *Case) Operands() []Expr { return slices.Concat(e.Conditions, e.Results, []Expr{e.Else}) }

// WithOperands implements Expr.
func (e *Case) WithOperands(operands []Expr) Expr {
	n := len(e.Conditions)
	return &Case{Conditions: operands[:n:n], Results: operands[n : 2*n : 2*n], Else: operands[2*n]}
}

// Type implements Expr.
func (e *Subquery) Type() *types.Type {
	if e.Kind == ScalarSubquery {
		return e.Query.Columns()[0].Type()
	}
	return types.Boolean
}

// Operands returns Test, if there is one. It does not look into the query.
func (e *Subquery) Operands() []Expr {
	if e.Test == nil {
		return nil
	}
	return []Expr{e.Test}
}

// WithOperands implements Expr.
func (e *Subquery) WithOperands(operands []Expr) Expr {
	if e.Test == nil {
		return e
	}
	return &Subquery{Kind: e.Kind, Query: e.Query, Test: operands[0]}
}
