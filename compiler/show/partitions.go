package show

import (
	"context"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/clause"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

const partitionColumn = "partition"

func listPartitions(ctx context.Context, env *plan.Env, s *ast.ShowPartitions) (plan.Statement, error) {
	table, err := clause.Table(ctx, env, s.Table)
	if err != nil {
		return nil, err
	}
	if len(table.PartitionKeys) == 0 {
		return nil, sqlerr.Execution.New("Table %s is not a partitioned table", table.Name)
	}
	spec, err := clause.Partition(env, table, s.Partition)
	if err != nil {
		return nil, err
	}
	names, err := spec.Names(ctx, env)
	shown := slices.Clone(names)
	if conf.DecodePartitionName.Get(env.Settings) {
		for i, name := range names {
			shown[i] = catalog.UnescapePathName(name)
		}
	}
	if err != nil || len(names) == 0 || s.Where == nil && s.OrderBy == nil && s.Limit == nil {
		return lines(partitionColumn, shown), err
	}
	source, err := partitionRows(table, names, shown)
	if err != nil {
		return nil, err
	}
	name := ast.SelectItem{Expr: &ast.Name{Name: nameColumn}, Aliases: []ast.Ident{{Name: partitionColumn}}}
	body := &ast.Select{Items: []ast.SelectItem{name}, From: source, Where: s.Where}
	return binder.Query(ctx, env, &ast.Query{Body: body, OrderBy: s.OrderBy, Limit: s.Limit})
}

// nameColumn cannot clash with a partition key, whose name has no colon.
const nameColumn = ":name"

// partitionRows returns a VALUES table of each partition's name as shown, and its typed keys.
func partitionRows(table *catalog.Table, names, shown []string) (ast.TableExpr, error) {
	rows := &ast.Values{}
	for n, name := range names {
		_, values, err := catalog.ParsePartitionName(name)
		if err != nil {
			return nil, err
		}
		row := []ast.Expr{&ast.Literal{Kind: ast.StringLiteral, Value: shown[n]}}
		for i, value := range values {
			literal := &ast.Literal{Kind: ast.StringLiteral, Value: value}
			if value == catalog.DefaultPartition {
				literal = &ast.Literal{Kind: ast.NullLiteral}
			}
			row = append(row, &ast.Cast{Value: literal, Type: table.PartitionKeys[i].Type})
		}
		rows.Rows = append(rows.Rows, row)
	}
	source := &ast.DerivedTable{Query: &ast.Query{Body: rows}, Alias: table.Name, Columns: []ast.Ident{{Name: nameColumn}}}
	for _, key := range table.PartitionKeys {
		source.Columns = append(source.Columns, ast.Ident{Name: key.Name})
	}
	return source, nil
}
