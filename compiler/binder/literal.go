package binder

import (
	"math"
	"strconv"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/data/decimal"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
)

func text(s string) *plan.Literal { return &plan.Literal{Value: vector.OfStrings(types.String, s)} }

func (b *binder) literal(e *ast.Literal) (plan.Expr, error) {
	switch e.Kind {
	case ast.NullLiteral:
		return plan.Null(types.Void), nil
	case ast.BooleanLiteral:
		return plan.Bool(e.Value == "true"), nil
	case ast.StringLiteral:
		return text(e.Value), nil
	case ast.IntegerLiteral:
		n, err := strconv.ParseInt(e.Value, 10, 64)
		switch {
		case err != nil:
			return b.decimalLiteral(e)
		case n > math.MaxInt32:
			return integer(types.BigInt, n), nil
		}
		return integer(types.Int, n), nil
	case ast.DecimalLiteral:
		return b.decimalLiteral(e)
	}
	return b.parsed(e, literalTypes[e.Kind])
}

var literalTypes = map[ast.LiteralKind]*types.Type{
	ast.TinyIntLiteral: types.TinyInt, ast.SmallIntLiteral: types.SmallInt, ast.BigIntLiteral: types.BigInt,
	ast.DoubleLiteral: types.Double, ast.DateLiteral: types.Date, ast.TimestampLiteral: types.Timestamp,
	ast.TimestampLocalLiteral: types.TimestampLocal,
}

// parsed reads a literal's text as a cast from string does.
func (b *binder) parsed(e *ast.Literal, t *types.Type) (plan.Expr, error) {
	value, err := b.convert(text(e.Value).Value, t)
	switch {
	case err != nil:
		return nil, err
	case !value.IsNull(0):
		return &plan.Literal{Value: value}, nil
	case t.IsNumeric():
		return nil, sqlerr.InvalidNumber.New("'%s'", e.Source())
	}
	return nil, sqlerr.Semantic.New("Unable to convert time literal '%s' to a %s", e.Value, t)
}

// decimalLiteral reads a number as the narrowest decimal. If none holds it, it is a double,
// unless its suffix BD demands a decimal.
func (b *binder) decimalLiteral(e *ast.Literal) (plan.Expr, error) {
	unscaled, t, ok := decimal.ParseLiteral([]byte(e.Value))
	switch {
	case !ok && strings.HasSuffix(strings.ToLower(e.Source()), "bd"):
		return plan.Null(types.Decimal(1, 0)), nil
	case !ok:
		return b.parsed(e, types.Double)
	}
	value := vector.New(t, 1)
	decimal.Set(value, 0, unscaled, true)
	return &plan.Literal{Value: value}, nil
}
