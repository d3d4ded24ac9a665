package compiler

import (
	"context"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/ddl"
	"hs2d/compiler/optimizer"
	"hs2d/compiler/parser"
	"hs2d/compiler/stager"
	"hs2d/plan"
)

// Compile compiles one statement. It reads the catalog and changes nothing.
func Compile(ctx context.Context, env *plan.Env, sql string) (plan.Statement, error) {
	syntax, err := parser.Parse(sql)
	if err != nil {
		return nil, err
	}
	return compile(ctx, env, syntax)
}

func compile(ctx context.Context, env *plan.Env, syntax ast.Statement) (plan.Statement, error) {
	stage := func(roots []plan.Node) (*plan.Job, error) {
		roots, estimates, err := optimizer.Optimize(ctx, env, roots)
		if err != nil {
			return nil, err
		}
		return stager.Cut(roots, estimates), nil
	}
	statement, err := bind(ctx, env, syntax, stage)
	if err != nil {
		return nil, err
	}
	switch statement := statement.(type) {
	case *plan.Query:
		statement.Job, err = stage(statement.Job.Roots)
	case *plan.Write:
		statement.Job, err = stage(statement.Job.Roots)
	}
	if err != nil {
		return nil, err
	}
	return statement, nil
}

func bind(ctx context.Context, env *plan.Env, syntax ast.Statement, stage ddl.Stage) (plan.Statement, error) {
	switch syntax := syntax.(type) {
	case *ast.Query:
		return binder.Query(ctx, env, syntax)
	case *ast.Insert:
		return binder.Insert(ctx, env, syntax)
	case *ast.Update:
		return binder.Update(ctx, env, syntax)
	case *ast.Delete:
		return binder.Delete(ctx, env, syntax)
	case *ast.Merge:
		return binder.Merge(ctx, env, syntax)
	case *ast.Explain:
		explained, err := compile(ctx, env, syntax.Statement)
		return &plan.Explain{Statement: explained, Extended: syntax.Extended, Analyze: syntax.Analyze}, err
	}
	return ddl.Bind(ctx, env, syntax, stage)
}
