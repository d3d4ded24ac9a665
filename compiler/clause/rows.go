package clause

import (
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/data/vector"
)

// Rows gathers a report on the catalog.
type Rows struct {
	Columns []catalog.Column
	Batch   *vector.Batch
}

var reportTypes = map[string]*types.Type{
	"": types.String, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int, "bigint": types.BigInt, "boolean": types.Boolean,
}

// ReportColumns reads a list such as "name size:int". A column without a type is a string.
func ReportColumns(list string) (columns []catalog.Column) {
	for field := range strings.FieldsSeq(list) {
		name, kind, _ := strings.Cut(field, ":")
		columns = append(columns, catalog.Column{Name: name, Type: reportTypes[kind]})
	}
	return columns
}

// NewRows starts a report whose columns are listed as for [ReportColumns].
func NewRows(list string) *Rows { return RowsOf(ReportColumns(list)) }

// RowsOf starts a report with the given columns.
func RowsOf(columns []catalog.Column) *Rows {
	r := &Rows{Columns: columns, Batch: &vector.Batch{}}
	for _, column := range columns {
		r.Batch.Columns = append(r.Batch.Columns, vector.New(column.Type, 0))
	}
	return r
}

// Add appends a row of strings, integers and booleans. Any other cell is NULL.
func (r *Rows) Add(cells ...any) {
	r.Batch.Len++
	for j, column := range r.Batch.Columns {
		i := column.Grow(1)
		switch cell := cells[j].(type) {
		case string:
			column.SetString(i, cell)
		case int:
			column.Ints[i] = int64(cell)
		case int64:
			column.Ints[i] = cell
		case bool:
			column.Bools[i] = cell
		default:
			column.SetNull(i)
		}
	}
}
