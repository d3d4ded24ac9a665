package catalog

import "slices"

// ColumnIndex returns the position of the column with the given name, or -1.
func ColumnIndex(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
}

// ColumnNames returns the name of each column.
func ColumnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// Columns returns the table's data columns and then its partition keys.
func (t *Table) Columns() []Column { return slices.Concat(t.Storage.Columns, t.PartitionKeys) }
