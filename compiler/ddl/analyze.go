package ddl

import (
	"context"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/clause"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// analyze computes statistics with an ordinary query, grouped by the partition keys.
func analyze(ctx context.Context, env *plan.Env, s *ast.Analyze, stage Stage) (plan.Statement, error) {
	table, err := clause.Table(ctx, env, s.Name)
	if err != nil {
		return nil, err
	}
	if table.Type == catalog.View {
		return nil, sqlerr.AnalyzeView.New("")
	}
	command := &plan.Analyze{Table: plan.RefTo(table)}
	if command.Partitions, err = selectPartitions(ctx, env, table, s.Partition); err != nil || s.NoScan {
		return command, err
	}
	if err := checkReferences(table.Storage.Columns, s.Columns); err != nil {
		return nil, err
	}
	block := &ast.Select{From: &ast.Table{Name: s.Name}, Where: partitionFilter(s.Partition)}
	var results []ast.Expr
	for _, key := range table.PartitionKeys {
		results = append(results, &ast.Name{Name: key.Name})
		block.GroupBy = &ast.GroupBy{Keys: slices.Clone(results)}
	}
	results = append(results, call("count", &ast.Star{}))
	for _, column := range table.Storage.Columns {
		if !s.ForColumns || s.Columns != nil && !slices.Contains(ast.Names(s.Columns), column.Name) {
			continue
		}
		aggregates := measures(column)
		for _, key := range catalog.ColumnStatsKeys {
			if aggregate, ok := aggregates[key]; ok {
				results = append(results, aggregate)
				command.Measures = append(command.Measures, plan.Measure{Column: column.Name, Key: key})
			}
		}
	}
	for _, result := range results {
		block.Items = append(block.Items, ast.SelectItem{Expr: result})
	}
	query, err := binder.Query(ctx, env, &ast.Query{Body: block})
	if err != nil {
		return nil, err
	}
	command.Job, err = stage(query.Job.Roots)
	return command, err
}

// partitionFilter turns a PARTITION clause into a condition, which may be nil.
func partitionFilter(partition *ast.PartitionSpec) ast.Expr {
	if partition == nil {
		return nil
	}
	var filter ast.Expr
	for _, key := range partition.Keys {
		if key.Value == nil {
			continue
		}
		var term ast.Expr = &ast.Binary{Op: ast.NullSafeEqual, Left: &ast.Name{Name: key.Name}, Right: key.Value}
		if filter != nil {
			term = &ast.Logical{Op: ast.And, Operands: []ast.Expr{filter, term}}
		}
		filter = term
	}
	return filter
}

// measures returns the aggregate for each statistic that a column's type has.
func measures(column catalog.Column) map[string]ast.Expr {
	value, t := &ast.Name{Name: column.Name}, column.Type
	countIf := func(test ast.Operator) ast.Expr {
		when := ast.When{Condition: &ast.Unary{Op: test, Operand: value}, Result: &ast.Literal{Kind: ast.IntegerLiteral, Value: "1"}}
		return call("count", &ast.Case{Whens: []ast.When{when}})
	}
	aggregates := map[string]ast.Expr{"numNulls": countIf(ast.IsNull)}
	switch {
	case t.IsComplex():
		return aggregates
	case t.Kind == types.KindBoolean:
		aggregates["numTrues"], aggregates["numFalses"] = countIf(ast.IsTrue), countIf(ast.IsFalse)
		return aggregates
	case t.IsText() || t.Kind == types.KindBinary:
		aggregates["avgColLen"], aggregates["maxColLen"] = call("avg", call("length", value)), call("max", call("length", value))
	default:
		aggregates["lowValue"], aggregates["highValue"] = call("min", value), call("max", value)
	}
	aggregates["numDVs"] = call("approx_distinct", value)
	return aggregates
}

func call(name string, args ...ast.Expr) ast.Expr { return &ast.Call{Name: name, Args: args} }
