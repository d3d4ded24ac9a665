package binder

import (
	"context"
	"fmt"

	"hs2d/compiler/parser"
	"hs2d/plan"
)

// CheckMacro reports what is wrong with the body of a macro that is being created.
func CheckMacro(ctx context.Context, env *plan.Env, name string, macro *plan.Macro) error {
	args := make([]plan.Expr, len(macro.Types))
	for i, t := range macro.Types {
		args[i] = plan.NewColumn(macro.Parameters[i], t)
	}
	_, err := newBinder(ctx, env).macroBody(name, macro, args)
	return err
}

func (b *binder) expandMacro(name string, macro *plan.Macro, args []plan.Expr) (plan.Expr, error) {
	if err := b.describe(name, args).Arity(len(macro.Types), len(macro.Types)); err != nil {
		return nil, err
	}
	args, err := b.castEach(args, macro.Types)
	if err != nil {
		return nil, err
	}
	return once(name, args, len(args), func(args []plan.Expr) (plan.Expr, error) {
		body, err := b.macroBody(name, macro, args)
		if err != nil && len(b.expanding) == 0 {
			err = fmt.Errorf("%w in definition of MACRO %s", err, name)
		}
		return body, err
	})
}

// macroBody binds a macro's body with the arguments for its parameters.
func (b *binder) macroBody(name string, macro *plan.Macro, args []plan.Expr) (plan.Expr, error) {
	inner, err := b.inside("macro "+name, macro.Body)
	if err != nil {
		return nil, err
	}
	return inner.formula(macro.Body, macro.Parameters, args)
}

// formula binds the stored text of an expression in which names[i] means values[i].
func (b *binder) formula(sql string, names []string, values []plan.Expr) (plan.Expr, error) {
	syntax, err := parser.ParseExpr(sql)
	if err != nil {
		return nil, err
	}
	parameters := &selectList{}
	for i, name := range names {
		parameters.add(&item{name: name, expr: values[i]})
	}
	s := b.siteIn(singleRow(), nil)
	s.list, s.inFormula = parameters, true
	return s.expr(syntax)
}
