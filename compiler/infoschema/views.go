package infoschema

import (
	"cmp"
	"context"
	"slices"

	"hs2d/compiler/clause"
	"hs2d/data/catalog"
	"hs2d/data/types"
)

// catalogName is what Hive calls its one catalog here.
const catalogName = "default"

type view struct {
	columns string
	fill    filler
}

type filler func(ctx context.Context, o overlay, rows *clause.Rows) error

const tableKey = "table_catalog table_schema table_name "

var views = map[string]view{
	"schemata": {"catalog_name schema_name schema_owner", schemata},
	"tables":   {tableKey + "table_type is_insertable_into table_owner table_comment", eachTable(addTable)},
	"views":    {tableKey + "view_definition check_option is_updatable is_insertable_into", eachTable(addView)},
	"columns": {tableKey + "column_name ordinal_position:int column_default is_nullable data_type character_maximum_length:int " +
		"numeric_precision:int numeric_precision_radix:int numeric_scale:int datetime_precision:int is_partition_column column_comment",
		eachTable(addColumns)},
	"table_privileges": {"grantor grantee grantee_type " + tableKey + "privilege_type is_grantable", tablePrivileges},
}

func yesNo(b bool) string {
	if b {
		return "YES"
	}
	return "NO"
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func schemata(ctx context.Context, o overlay, rows *clause.Rows) error {
	names, err := o.Databases(ctx)
	for _, name := range names {
		database, err := o.Database(ctx, name)
		if err != nil {
			return err
		}
		if database != nil {
			rows.Add(catalogName, name, orNull(database.Owner))
		}
	}
	return err
}

func eachTable(add func(*clause.Rows, *catalog.Table)) filler {
	return func(ctx context.Context, o overlay, rows *clause.Rows) error {
		databases, err := o.Databases(ctx)
		for _, database := range databases {
			summaries, err := o.Catalog.Tables(ctx, database)
			if err != nil {
				return err
			}
			for _, summary := range summaries {
				table, err := o.Catalog.Table(ctx, database, summary.Name)
				if err != nil {
					return err
				}
				if table != nil {
					add(rows, table)
				}
			}
		}
		return err
	}
}

func addTable(rows *clause.Rows, t *catalog.Table) {
	kind := "BASE TABLE"
	if t.Type == catalog.View {
		kind = "VIEW"
	} else if t.Temporary {
		kind = "LOCAL TEMPORARY"
	}
	rows.Add(catalogName, t.Database, t.Name, kind, yesNo(t.Type != catalog.View), orNull(t.Owner), orNull(t.Properties[catalog.CommentProperty]))
}

func addView(rows *clause.Rows, t *catalog.Table) {
	if t.Type == catalog.View {
		rows.Add(catalogName, t.Database, t.Name, cmp.Or(t.ViewText, t.ExpandedViewText), "NONE", "NO", "NO")
	}
}

func addColumns(rows *clause.Rows, t *catalog.Table) {
	for i, column := range t.Columns() {
		nullable, fallback := true, ""
		for _, constraint := range t.Constraints {
			if slices.Contains(constraint.Columns, column.Name) {
				nullable = nullable && (constraint.Kind != catalog.NotNull || !constraint.Enable)
				if constraint.Kind == catalog.Default {
					fallback = constraint.Expression
				}
			}
		}
		size := sizeOf(column.Type)
		rows.Add(catalogName, t.Database, t.Name, column.Name, i+1, orNull(fallback), yesNo(nullable), column.Type.String(),
			size.length, size.precision, size.radix, size.scale, size.fraction, yesNo(i >= len(t.Storage.Columns)), orNull(column.Comment))
	}
}

// size holds an int for each measure that a type has.
type size struct{ length, precision, radix, scale, fraction any }

var fixedSizes = map[types.Kind]size{
	types.KindTinyInt:   {precision: 3, radix: 10, scale: 0},
	types.KindSmallInt:  {precision: 5, radix: 10, scale: 0},
	types.KindInt:       {precision: 10, radix: 10, scale: 0},
	types.KindBigInt:    {precision: 19, radix: 10, scale: 0},
	types.KindFloat:     {precision: 24, radix: 2},
	types.KindDouble:    {precision: 53, radix: 2},
	types.KindDate:      {fraction: 0},
	types.KindTimestamp: {fraction: 9},
}

func sizeOf(t *types.Type) size {
	switch t.Kind {
	case types.KindDecimal:
		return size{precision: t.Precision, radix: 10, scale: t.Scale}
	case types.KindChar, types.KindVarchar:
		return size{length: t.Length}
	}
	return fixedSizes[t.Kind]
}

func tablePrivileges(ctx context.Context, o overlay, rows *clause.Rows) error {
	grants, err := o.grants(ctx, catalog.Object{})
	for _, g := range grants {
		if g.Table != "" {
			rows.Add(g.Grantor, g.Grantee.Name, g.Grantee.Kind, catalogName, g.Database, g.Table, string(g.Privilege), yesNo(g.Grantable))
		}
	}
	return err
}
