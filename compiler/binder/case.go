package binder

import (
	"slices"

	"hs2d/compiler/ast"
	"hs2d/function/cast"
	"hs2d/plan"
)

func (s site) caseExpr(e *ast.Case) (plan.Expr, error) {
	var parts []ast.Expr
	for _, when := range e.Whens {
		parts = append(parts, when.Condition, when.Result)
	}
	otherwise := e.Else
	if otherwise == nil {
		otherwise = &ast.Literal{Span: e.Span, Kind: ast.NullLiteral}
	}
	parts = append(parts, otherwise)
	if e.Operand == nil {
		args, err := s.exprs(parts)
		if err != nil {
			return nil, err
		}
		return s.choose(args, "CASE")
	}
	args, err := s.exprs(slices.Insert(parts, 0, e.Operand))
	if err != nil {
		return nil, err
	}
	return once("case", args, min(len(e.Whens)-1, 1), func(args []plan.Expr) (plan.Expr, error) {
		branches := slices.Clone(args[1:])
		for i := range e.Whens {
			if branches[2*i], err = s.compare(plan.Equal, args[0], branches[2*i]); err != nil {
				return nil, err
			}
		}
		return s.choose(branches, "CASE")
	})
}

// choose makes a Case of condition, result, condition, result and so on, and a last
// result for when no condition holds.
func (b *binder) choose(parts []plan.Expr, what string) (plan.Expr, error) {
	var conditions, results []plan.Expr
	for ; len(parts) > 1; parts = parts[2:] {
		conditions, results = append(conditions, parts[0]), append(results, parts[1])
	}
	results = append(results, parts[0])
	conditions, err := b.booleans(conditions, what)
	if err != nil {
		return nil, err
	}
	common, err := commonType(results, cast.ForChoice, what)
	if err != nil {
		return nil, err
	}
	if results, err = b.castAll(results, common); err != nil {
		return nil, err
	}
	last := len(conditions)
	return fold(&plan.Case{Conditions: conditions, Results: results[:last], Else: results[last]}), nil
}
