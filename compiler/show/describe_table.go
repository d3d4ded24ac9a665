package show

import (
	"context"
	"slices"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/compiler/clause"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// fromSerDe is the comment that Hive gives a column described on its own.
const fromSerDe = "from deserializer"

var nameHeading = "# " + pad("col_name")

// subject is the table or partition that a DESCRIBE is about.
type subject struct {
	table      *catalog.Table
	partition  *catalog.Partition // or nil
	storage    catalog.Storage
	properties map[string]string
}

func describeTable(ctx context.Context, env *plan.Env, s *ast.DescribeTable) (plan.Statement, error) {
	table, path, err := describedTable(ctx, env, s)
	if err != nil {
		return nil, err
	}
	of := subject{table: table, storage: table.Storage, properties: table.Properties}
	if s.Partition != nil {
		if of.partition, err = clause.ExistingPartition(ctx, env, table, s.Partition); err != nil {
			return nil, err
		}
		of.storage, of.properties = of.partition.Storage, of.partition.Properties
	}
	if path != nil {
		return describeColumn(of, path, s.Formatted)
	}
	r := newReport("col_name", "data_type", "comment")
	if s.Formatted {
		r.columnHeading()
		r.columns(of.storage.Columns)
		r.partitionKeys(table)
		return r.Show, r.formatted(ctx, env, of)
	}
	r.columns(slices.Concat(of.storage.Columns, table.PartitionKeys))
	if conf.DescribePartitionKeysApart.Get(env.Settings) {
		r.partitionKeys(table)
	}
	if s.Extended {
		r.extended(of)
	}
	return r.Show, nil
}

// describedTable returns the table and the path of a column in it, if there is one.
// a.b is a table if a is a database, and otherwise a column.
func describedTable(ctx context.Context, env *plan.Env, s *ast.DescribeTable) (*catalog.Table, []string, error) {
	if _, missing := clause.Database(ctx, env, s.Table.Database); missing != nil {
		table, err := clause.FindTable(ctx, env, ast.TableName{Name: s.Table.Database})
		if err == nil && table == nil {
			err = missing
		}
		return table, append([]string{s.Table.Name}, s.Column...), err
	}
	table, err := clause.FindTable(ctx, env, s.Table)
	if err == nil && table == nil {
		// SQLAlchemy tests for a table by looking for these very words.
		err = sqlerr.TableNotFound.New("%s", strings.ReplaceAll(s.Table.Text, "`", ""))
	}
	return table, s.Column, err
}

func (r report) columnHeading() {
	r.addPadded(nameHeading, "data_type", "comment")
	r.add("")
}

func (r report) columns(columns []catalog.Column) {
	for _, column := range columns {
		r.add(column.Name, column.Type.String(), column.Comment)
	}
}

func (r report) section(title string) {
	r.add("")
	r.add(title)
}

func (r report) partitionKeys(table *catalog.Table) {
	if len(table.PartitionKeys) > 0 {
		r.section("# Partition Information")
		r.columnHeading()
		r.columns(table.PartitionKeys)
	}
}

func describeColumn(of subject, path []string, formatted bool) (plan.Statement, error) {
	members := slices.Concat(of.storage.Columns, of.table.PartitionKeys)
	var column catalog.Column
	for _, step := range path {
		i := catalog.ColumnIndex(members, step)
		if i < 0 {
			return nil, sqlerr.Execution.New("cannot find field %s from %s", step, javaList(catalog.ColumnNames(members)))
		}
		column = members[i]
		members = membersOf(column.Type)
	}
	if formatted && len(path) == 1 {
		return columnStatistics(of, column)
	}
	if column.Type.Kind != types.KindStruct {
		members = []catalog.Column{{Name: column.Name, Type: column.Type, Comment: fromSerDe}}
	}
	r := newReport("col_name", "data_type", "comment")
	r.columns(members)
	return r.Show, nil
}

// membersOf returns the steps that lead into a type.
func membersOf(t *types.Type) []catalog.Column {
	names := t.Names
	switch t.Kind {
	case types.KindArray:
		names = []string{"$elem$"}
	case types.KindMap:
		names = []string{"$key$", "$value$"}
	}
	var members []catalog.Column
	for i, name := range names {
		members = append(members, catalog.Column{Name: name, Type: t.Children[i], Comment: fromSerDe})
	}
	return members
}

func columnStatistics(of subject, column catalog.Column) (plan.Statement, error) {
	stats, err := catalog.LoadColumnStats(of.properties, column.Name)
	if err != nil {
		return nil, err
	}
	headings := []string{
		"data_type", "min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "num_trues", "num_falses", "comment",
	}
	r := newReport(append([]string{"col_name"}, headings...)...)
	r.addPadded(append([]string{nameHeading}, headings...)...)
	r.add("")
	values := each(catalog.ColumnStatsKeys, func(key string) string { return stats[key] })
	r.add(slices.Concat([]string{column.Name, column.Type.String()}, values, []string{fromSerDe})...)
	return r.Show, nil
}
