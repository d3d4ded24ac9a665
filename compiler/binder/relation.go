package binder

import (
	"fmt"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/vector"
	"hs2d/plan"
)

// relation is a plan with the names by which a query sees its columns. That of a
// query has one field for each column of the node, in order.
type relation struct {
	node   plan.Node
	fields []field
	// byName is built on the first lookup.
	byName map[string][]int
}

// field is a name for a column.
type field struct {
	table  string // the alias, or empty
	name   string
	label  string // what a client sees, if this is a column of the result
	column *plan.Column
	reach  reach
	// repeated says that a subquery gave a later column the same name.
	repeated bool
}

// reach says how a query can get at a field.
type reach uint8

const (
	// ordinary fields are found by name and by *.
	ordinary reach = iota
	// virtual fields, such as INPUT__FILE__NAME, are found only by name.
	virtual
	// qualifiedOnly fields are the two sides of a column that USING has merged.
	qualifiedOnly
)

// singleRow is what a SELECT with no FROM reads.
func singleRow() *relation {
	return &relation{node: &plan.Values{Rows: &vector.Batch{Len: 1}}}
}

// find returns the fields that table.name can mean. An empty table means any.
func (r *relation) find(table, name string) []field {
	if r.byName == nil {
		r.byName = make(map[string][]int, len(r.fields))
		for i, f := range r.fields {
			r.byName[f.name] = append(r.byName[f.name], i)
		}
	}
	var found []field
	for _, i := range r.byName[name] {
		if f := r.fields[i]; table == "" && f.reach != qualifiedOnly || table != "" && f.table == table {
			found = append(found, f)
		}
	}
	// A table's own column may have the name of a virtual one.
	if len(found) > 1 && slices.ContainsFunc(found, func(f field) bool { return f.reach != virtual }) {
		return slices.DeleteFunc(found, func(f field) bool { return f.reach == virtual })
	}
	return found
}

// star returns the fields of table.*, or of * if table is empty.
func (r *relation) star(table string) []field {
	var found []field
	for _, f := range r.fields {
		if table == "" && f.reach == ordinary || table != "" && f.table == table && f.reach != virtual {
			found = append(found, f)
		}
	}
	return found
}

func (r *relation) hasTable(table string) bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return f.table == table })
}

// tables returns the aliases, each once.
func (r *relation) tables() []string {
	var tables []string
	for _, f := range r.fields {
		if f.table != "" && (tables == nil || tables[len(tables)-1] != f.table) {
			tables = append(tables, f.table)
		}
	}
	return tables
}

// as returns a query's result as an item of FROM. The names, if given, replace those of
// the first columns. Like Hive, it calls a column whose name is taken _colN.
func (r *relation) as(table string, names []ast.Ident) (*relation, error) {
	if len(names) > len(r.fields) {
		return nil, sqlerr.Semantic.At(names[0].Pos(), "'%s' names %d columns, but its query has %d", table, len(names), len(r.fields))
	}
	fields := make([]field, len(r.fields))
	taken := make(map[string]*field, len(fields))
	for i, f := range r.fields {
		name := f.name
		if i < len(names) {
			if name = names[i].Name; taken[name] != nil {
				return nil, sqlerr.AmbiguousColumn.At(names[i].Pos(), "%s in %s", name, table)
			}
		}
		if first := taken[name]; first != nil {
			first.repeated, name = true, fmt.Sprintf("_col%d", i)
		}
		fields[i] = field{table: table, name: name, column: f.column}
		taken[name] = &fields[i]
	}
	return &relation{node: r.node, fields: fields}, nil
}

// over returns the same names for another node. columns has one for each field.
func (r *relation) over(node plan.Node, columns []*plan.Column) *relation {
	fields := slices.Clone(r.fields)
	for i := range fields {
		fields[i].column = columns[i]
	}
	return &relation{node: node, fields: fields}
}

// columns returns the column of each field.
func (r *relation) columns() []*plan.Column {
	columns := make([]*plan.Column, len(r.fields))
	for i, f := range r.fields {
		columns[i] = f.column
	}
	return columns
}

// schema returns the columns that a table or view made from the relation has.
func (r *relation) schema() []catalog.Column {
	columns := make([]catalog.Column, len(r.fields))
	for i, f := range r.fields {
		columns[i] = catalog.Column{Name: f.name, Type: f.column.Type()}
	}
	return columns
}

func namesOf(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}
