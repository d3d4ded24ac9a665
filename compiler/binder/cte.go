package binder

import (
	"hs2d/compiler/ast"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

// cteScope is the common table expressions of one WITH clause.
type cteScope struct {
	byName map[string]*cte
	outer  *cteScope
}

// cte is a common table expression. Like Hive, we bind it only if it is used, and let
// it use the later ones of its clause.
type cte struct {
	syntax  *ast.CTE
	binder  *binder
	binding bool
	result  *sharedRelation
}

// sharedRelation is a relation that several places read. The optimiser decides whether
// to run it once or in each place.
type sharedRelation struct {
	shared   *plan.Shared
	relation *relation
}

func share(name string, r *relation) *sharedRelation {
	return &sharedRelation{shared: &plan.Shared{Name: name, Query: r.node}, relation: r}
}

// read returns the relation with columns of its own.
func (s *sharedRelation) read() *relation {
	node := read(s.shared, s.relation.columns())
	return s.relation.over(node, node.Output)
}

// with returns a binder that also sees the given common table expressions.
func (b *binder) with(list []ast.CTE) (*binder, error) {
	if list == nil {
		return b, nil
	}
	inner := *b
	inner.ctes = &cteScope{byName: make(map[string]*cte, len(list)), outer: b.ctes}
	for i := range list {
		name := list[i].Name
		if inner.ctes.byName[name.Name] != nil {
			return nil, sqlerr.AmbiguousTableAlias.At(name.Pos(), "'%s'", name.Name)
		}
		inner.ctes.byName[name.Name] = &cte{syntax: &list[i], binder: &inner}
	}
	return &inner, nil
}

// find returns the innermost common table expression of that name, or nil. Inside its own
// query, a name means what it meant before.
func (s *cteScope) find(name ast.TableName) *cte {
	for ; s != nil && name.Database == ""; s = s.outer {
		if found := s.byName[name.Name]; found != nil && !found.binding {
			return found
		}
	}
	return nil
}

func (c *cte) read(alias string) (*relation, error) {
	if c.result == nil {
		c.binding = true
		result, err := c.binder.query(c.syntax.Query, nil)
		c.binding = false
		if err != nil {
			return nil, err
		}
		c.result = share(c.syntax.Name.Name, result)
	}
	return c.result.read().as(alias, c.syntax.Columns)
}
