package ddl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
)

// maxColumnName is the width of the metastore's column for it, in characters.
const maxColumnName = 767

func column(definition ast.ColumnDef) catalog.Column {
	return catalog.Column{Name: definition.Name, Type: definition.Type, Comment: definition.Comment}
}

func columns(definitions []ast.ColumnDef) []catalog.Column {
	var list []catalog.Column
	for _, definition := range definitions {
		list = append(list, column(definition))
	}
	return list
}

// checkColumns checks the names and types of a table's columns and partition keys.
func checkColumns(table *catalog.Table) error {
	seen := map[string]bool{}
	for i, column := range table.Columns() {
		isKey := i >= len(table.Storage.Columns)
		switch {
		case seen[column.Name] && isKey:
			return sqlerr.ColumnRepeatedInPartitioning.New("%s", column.Name)
		case seen[column.Name]:
			return sqlerr.DuplicateColumn.New("%s", column.Name)
		case column.Type == nil:
			return sqlerr.Semantic.New("the partition column %s needs a type", column.Name)
		case isKey && column.Type.IsComplex():
			return sqlerr.ComplexPartitionKey.New("Found %s of type: %s", column.Name, column.Type)
		case strings.ContainsAny(column.Name, ".:") || utf8.RuneCountInString(column.Name) > maxColumnName:
			return sqlerr.Semantic.New("invalid column name '%s': it may have up to %d characters, and no . or :", column.Name, maxColumnName)
		}
		if err := checkFields(column.Name, column.Type); err != nil {
			return err
		}
		seen[column.Name] = true
	}
	return nil
}

// checkFields refuses the field names that the metastore's spelling of a type cannot hold.
func checkFields(column string, t *types.Type) error {
	for i, name := range t.Names {
		if strings.ContainsAny(name, ":,<>") || name != strings.TrimSpace(name) || slices.Contains(t.Names[:i], name) {
			return sqlerr.Semantic.New("invalid or repeated field name '%s' in the column %s", name, column)
		}
	}
	for _, child := range t.Children {
		if err := checkFields(column, child); err != nil {
			return err
		}
	}
	return nil
}

func checkReferences(columns []catalog.Column, references []ast.Ident) error {
	for _, reference := range references {
		if _, err := position(columns, reference); err != nil {
			return err
		}
	}
	return nil
}

func position(columns []catalog.Column, reference ast.Ident) (int, error) {
	i := catalog.ColumnIndex(columns, reference.Name)
	if i < 0 {
		return 0, sqlerr.InvalidColumn.At(reference.Pos(), "'%s' (possible columns are %s)",
			reference.Name, strings.Join(catalog.ColumnNames(columns), ", "))
	}
	return i, nil
}
