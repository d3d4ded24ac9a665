package binder

import (
	"slices"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/data/sqlerr"
	"hs2d/function/collection"
	"hs2d/plan"
)

// aliasRule says when a name means an item of the select list and not a column of FROM.
type aliasRule uint8

const (
	// aliasLast is for a name that FROM does not have.
	aliasLast aliasRule = iota
	// aliasUnlessKey, in HAVING, is also for a column that is not a grouping key.
	aliasUnlessKey
	// aliasFirst, in ORDER BY, is always.
	aliasFirst
)

// maxListedColumns bounds the names that an error offers.
const maxListedColumns = 50

// name binds a bare name, looking from the innermost query outwards.
func (s site) name(e *ast.Name) (plan.Expr, error) {
	for owner := &s; owner != nil; owner = owner.outer {
		found := owner.from.find("", e.Name)
		if item := owner.alias(e.Name, found); item != nil && owner == &s {
			return s.list.valueOf(item, s)
		}
		if len(found) == 0 {
			if id := owner.groupingID(e.Name); id != nil {
				return id, nil
			}
			continue
		}
		if len(found) > 1 {
			return nil, sqlerr.Semantic.New("Column %s Found in more than One Tables/Subqueries: %s and %s",
				e.Name, found[0].spelling(), found[1].spelling())
		}
		return s.mention(owner, found[0], e)
	}
	names := namesOf(s.from.star(""))
	listed := strings.Join(names[:min(len(names), maxListedColumns)], ", ")
	if len(names) > maxListedColumns {
		listed += ", ..."
	}
	return nil, sqlerr.InvalidTableOrColumn.New("'%s': (possible column names are: %s)%s",
		e.Name, listed, suggestion(e.Name, append(names, s.from.tables()...)))
}

// alias returns the item of the select list that a name means, or nil. columns are
// the fields of FROM with that name.
func (s site) alias(name string, columns []field) *item {
	if s.list == nil {
		return nil
	}
	if len(columns) > 0 && (s.aliases == aliasLast || s.aliases == aliasUnlessKey && s.block.grouping.keyFor(columns[0].column) != nil) {
		return nil
	}
	return s.list.named(name)
}

// dotted binds a.b, which is a table's column if there is such a table, and else a
// struct's field.
func (s site) dotted(e *ast.Field) (plan.Expr, error) {
	if table := s.qualifier(e.Base); table != "" {
		var known []field
		for owner := &s; owner != nil; owner = owner.outer {
			if found := owner.from.find(table, e.Name.Name); len(found) > 0 {
				return s.mention(owner, found[0], e)
			}
			known = append(known, owner.from.star(table)...)
		}
		if len(known) > 0 && !s.sees(table) {
			return nil, sqlerr.InvalidColumn.At(e.Name.Pos(), "'%s'%s", e.Name.Name, suggestion(e.Name.Name, namesOf(known)))
		}
	}
	base, err := s.expr(e.Base)
	if err != nil {
		return nil, err
	}
	member, err := collection.Field(base.Type(), e.Name.Name)
	if err != nil {
		return nil, err
	}
	return s.invoke("."+e.Name.Name, member, []plan.Expr{base})
}

// qualifier returns the table that e may name, as t or as db.t, or is empty.
func (s site) qualifier(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Name:
		return e.Name
	case *ast.Field:
		if database, ok := e.Base.(*ast.Name); ok && !s.sees(database.Name) && s.isDatabase(database.Name) {
			return e.Name.Name
		}
	}
	return ""
}

// sees reports whether a column of that name is in sight.
func (s site) sees(name string) bool {
	return len(s.from.find("", name)) > 0 || s.outer != nil && s.outer.sees(name)
}

// isDatabase reports whether name is no table's alias, and a table of that database was read.
func (s site) isDatabase(name string) bool {
	for owner := &s; owner != nil; owner = owner.outer {
		if owner.from.hasTable(name) {
			return false
		}
	}
	return slices.Contains(s.databases, name)
}

// mention returns the column for a field that was found at owner, which is s or lies outside it.
func (s *site) mention(owner *site, f field, e ast.Expr) (plan.Expr, error) {
	s.respelling.column(e, f)
	switch {
	case f.repeated && !s.stored():
		return nil, sqlerr.AmbiguousColumn.New("%s in %s", f.name, f.table)
	case owner.block == nil:
		return f.column, nil
	case owner.block != s.block:
		return owner.block.grouping.correlate(f.column, e)
	}
	s.block.grouping.note(f.column, e)
	return f.column, nil
}

func (s site) groupingID(name string) plan.Expr {
	if name != groupingIDName || s.block == nil || s.block.grouping.id == nil {
		return nil
	}
	return s.block.grouping.id
}

func (f field) spelling() string {
	if f.table == "" {
		return f.name
	}
	return f.table + "." + f.name
}
