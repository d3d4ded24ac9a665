package metadata

import (
	"cmp"
	"context"
	"strings"

	"hs2d/data/catalog"
)

// TableName names a table exactly. An empty part stands for any.
type TableName struct {
	Schema, Table string
}

func (n TableName) matches(database, table string) bool {
	return strings.EqualFold(cmp.Or(n.Schema, database), database) && strings.EqualFold(cmp.Or(n.Table, table), table)
}

func eachConstraint(ctx context.Context, source Source, name TableName, kind catalog.ConstraintKind, visit func(*catalog.Table, catalog.Constraint)) error {
	return eachSummary(ctx, source, name.Schema, "%", func(database string, summary catalog.TableSummary) error {
		if !name.matches(database, summary.Name) {
			return nil
		}
		t, err := source.Table(ctx, database, summary.Name)
		if t == nil {
			return err
		}
		for _, constraint := range t.Constraints {
			if constraint.Kind == kind {
				visit(t, constraint)
			}
		}
		return nil
	})
}

// PrimaryKeys lists the columns of a table's primary key.
func PrimaryKeys(name TableName) Listing {
	described := columns("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME")
	return Listing{"GetPrimaryKeys", described, func(ctx context.Context, source Source, add func(row)) error {
		return eachConstraint(ctx, source, name, catalog.PrimaryKey, func(t *catalog.Table, key catalog.Constraint) {
			for i, column := range key.Columns {
				add(row{"TABLE_SCHEM": t.Database, "TABLE_NAME": t.Name, "COLUMN_NAME": column, "KEY_SEQ": i + 1, "PK_NAME": key.Name})
			}
		})
	}}
}

// ForeignKeys lists the columns by which child refers to parent.
func ForeignKeys(parent, child TableName) Listing {
	const noAction, notDeferrable = 3, 7 // JDBC's numbers
	described := columns("PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME " +
		"FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int")
	return Listing{"GetCrossReference", described, func(ctx context.Context, source Source, add func(row)) error {
		return eachConstraint(ctx, source, child, catalog.ForeignKey, func(t *catalog.Table, key catalog.Constraint) {
			if !parent.matches(key.ParentDatabase, key.ParentTable) {
				return
			}
			for i := range min(len(key.Columns), len(key.ParentColumns)) {
				add(row{
					"PKTABLE_SCHEM": key.ParentDatabase, "PKTABLE_NAME": key.ParentTable, "PKCOLUMN_NAME": key.ParentColumns[i],
					"FKTABLE_SCHEM": t.Database, "FKTABLE_NAME": t.Name, "FKCOLUMN_NAME": key.Columns[i], "FK_NAME": key.Name,
					"KEY_SEQ": i + 1, "UPDATE_RULE": noAction, "DELETE_RULE": noAction, "DEFERRABILITY": notDeferrable,
				})
			}
		})
	}}
}
