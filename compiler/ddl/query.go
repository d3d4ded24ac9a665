package ddl

import (
	"context"
	"maps"
	"slices"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/clause"
	"hs2d/compiler/parser"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// createTableAs takes a table's columns from its query.
func createTableAs(ctx context.Context, env *plan.Env, table *catalog.Table, s *ast.CreateTable) (plan.Statement, error) {
	if s.Columns != nil || slices.ContainsFunc(s.PartitionKeys, func(key ast.ColumnDef) bool { return key.Type != nil }) {
		return nil, sqlerr.ColumnsWithQuery.New("")
	}
	write, err := binder.CreateAs(ctx, env, s.Query, func(columns []catalog.Column) (*catalog.Table, error) {
		table.Storage.Columns = slices.Clone(columns)
		for _, column := range columns {
			if holdsVoid(column.Type) {
				return nil, sqlerr.VoidColumn.New("%s", column.Name)
			}
		}
		for _, key := range s.PartitionKeys {
			i, err := position(table.Storage.Columns, ast.Ident{Span: key.Span, Name: key.Name})
			if err != nil {
				return nil, err
			}
			table.PartitionKeys = append(table.PartitionKeys, table.Storage.Columns[i])
			table.Storage.Columns = slices.Delete(table.Storage.Columns, i, i+1)
		}
		return table, setLayout(ctx, env, table, s)
	})
	if err != nil {
		return nil, err
	}
	write.Targets[0].IfNotExists = s.IfNotExists
	return write, nil
}

func holdsVoid(t *types.Type) bool {
	return t.Kind == types.KindVoid || slices.ContainsFunc(t.Children, holdsVoid)
}

func createView(ctx context.Context, env *plan.Env, s *ast.CreateView) (plan.Statement, error) {
	view, err := newTable(ctx, env, s.Name)
	if err != nil {
		return nil, err
	}
	existing, err := clause.FindTable(ctx, env, s.Name)
	replaces := existing != nil && (s.OrReplace || s.Alter)
	switch {
	case err != nil:
		return nil, err
	case s.OrReplace && s.IfNotExists:
		return nil, sqlerr.Semantic.New("Can't combine IF NOT EXISTS and OR REPLACE.")
	case existing == nil && s.Alter:
		return nil, sqlerr.TableNotFound.At(s.Name.Pos(), "'%s'", s.Name)
	case existing != nil && s.IfNotExists:
		return &plan.Nothing{}, nil
	case replaces && existing.Type != catalog.View:
		return nil, sqlerr.ViewIsTable.New("%s", existing.QualifiedName())
	}
	if err := defineView(ctx, env, view, s); err != nil {
		return nil, err
	}
	if !replaces {
		return &plan.CreateTable{Table: view, IfNotExists: s.IfNotExists}, nil
	}
	return replaceView(ctx, env, existing, view)
}

func defineView(ctx context.Context, env *plan.Env, view *catalog.Table, s *ast.CreateView) error {
	columns, expanded, err := binder.View(ctx, env, view.QualifiedName(), s.Query)
	if err != nil {
		return err
	}
	if s.Columns != nil && len(s.Columns) != len(columns) {
		return sqlerr.Semantic.At(s.Columns[0].Pos(), "the view names %d columns but its query gives %d", len(s.Columns), len(columns))
	}
	queryNames := catalog.ColumnNames(columns)
	for i, named := range s.Columns {
		columns[i].Name, columns[i].Comment = named.Name, named.Comment
	}
	expanded = renaming(expanded, parser.QuoteName(view.Name), queryNames, catalog.ColumnNames(columns))
	keys := len(columns) - len(s.PartitionedOn)
	if keys < 1 || !slices.Equal(catalog.ColumnNames(columns[keys:]), ast.Names(s.PartitionedOn)) {
		return sqlerr.ViewPartitionMismatch.New("")
	}
	if view.Storage, err = clause.Storage(env, ast.Format{StoredAs: "textfile"}); err != nil {
		return err
	}
	view.Storage.SerDe, view.Storage.SerDeProperties = "", nil
	view.Storage.Columns, view.PartitionKeys = columns[:keys:keys], columns[keys:]
	view.Type, view.ViewText, view.ExpandedViewText = catalog.View, s.Query.Source(), expanded
	clause.SetProperties(view.Properties, s.Properties)
	if s.Comment != "" {
		view.Properties[catalog.CommentProperty] = s.Comment
	}
	return checkColumns(view)
}

// renaming wraps a query so that its text alone gives a view's column names, which is
// where Hive looks for them.
func renaming(query, alias string, from, to []string) string {
	if slices.Equal(from, to) {
		return query
	}
	ambiguous := len(slices.Compact(slices.Sorted(slices.Values(from)))) < len(from)
	items := make([]string, len(to))
	for i, name := range to {
		if items[i] = parser.QuoteName(name); !ambiguous {
			items[i] = alias + "." + parser.QuoteName(from[i]) + " AS " + items[i]
		}
	}
	list := strings.Join(items, ", ")
	text := "SELECT " + list + " FROM (" + query + ") " + alias
	if ambiguous {
		text += " (" + list + ")"
	}
	return text
}

// replaceView keeps the old view's owner, partitions and other properties.
func replaceView(ctx context.Context, env *plan.Env, old, view *catalog.Table) (plan.Statement, error) {
	if !catalog.SameColumns(old.PartitionKeys, view.PartitionKeys) {
		partitions, err := env.Catalog.PartitionNames(ctx, old)
		if err != nil {
			return nil, err
		}
		if len(partitions) > 0 {
			return nil, sqlerr.Semantic.New("the partition keys of %s cannot change while it has partitions", old.QualifiedName())
		}
	}
	return &plan.AlterTable{Table: plan.RefTo(old), Edit: func(t *catalog.Table) error {
		t.Storage.Columns, t.PartitionKeys = view.Storage.Columns, view.PartitionKeys
		t.ViewText, t.ExpandedViewText = view.ViewText, view.ExpandedViewText
		maps.Copy(t.Properties, view.Properties)
		return nil
	}}, nil
}
