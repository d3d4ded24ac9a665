package plan

import "slices"

// Clone copies a tree, giving it columns of its own, so that both can stand in one
// plan. Columns of an enclosing query stay as they are, and so do shared queries.
// It also returns the new column for each old one.
func Clone(n Node) (Node, map[*Column]*Column) {
	c := cloner{}
	return c.node(n), c
}

type cloner map[*Column]*Column

func (c cloner) node(n Node) Node {
	n = MapExprs(MapInputs(n, c.node), func(e Expr) Expr { return Rewrite(e, c.expr) })
	switch n := n.(type) {
	case *Scan:
		return edit(n, func(n *Scan) { n.Output = c.columns(n.Output) })
	case *Values:
		return edit(n, func(n *Values) { n.Output = c.columns(n.Output) })
	case *SharedScan:
		return edit(n, func(n *SharedScan) { n.Output = c.columns(n.Output) })
	case *Union:
		return edit(n, func(n *Union) { n.Output = c.columns(n.Output) })
	case *Expand:
		return edit(n, func(n *Expand) { n.Output = c.columns(n.Output) })
	case *Generate:
		return edit(n, func(n *Generate) { n.Output = c.columns(n.Output) })
	case *Transform:
		return edit(n, func(n *Transform) { n.Output = c.columns(n.Output) })
	case *Project:
		return edit(n, func(n *Project) { n.Assignments = c.assignments(n.Assignments) })
	case *Join:
		if n.Mark != nil {
			return edit(n, func(n *Join) { n.Mark = c.column(n.Mark) })
		}
	case *Aggregate:
		return edit(n, func(n *Aggregate) {
			n.Keys, n.Calls = c.assignments(n.Keys), slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = c.column(n.Calls[i].Column)
			}
		})
	case *Window:
		return edit(n, func(n *Window) {
			n.Calls = slices.Clone(n.Calls)
			for i := range n.Calls {
				n.Calls[i].Column = c.column(n.Calls[i].Column)
			}
		})
	}
	return n
}

func (c cloner) expr(e Expr) Expr {
	switch e := e.(type) {
	case *Column:
		if column, ok := c[e]; ok {
			return column
		}
	case *Subquery:
		query := c.node(e.Query)
		return &Subquery{Kind: e.Kind, Query: query, Test: Rewrite(e.Test, c.expr)}
	}
	return e
}

// column returns the copy of a column, which exists already if it is only passed on.
func (c cloner) column(old *Column) *Column {
	if c[old] == nil {
		c[old] = NewColumn(old.Name, old.DataType)
	}
	return c[old]
}

func (c cloner) columns(old []*Column) []*Column {
	columns := make([]*Column, len(old))
	for i, column := range old {
		columns[i] = c.column(column)
	}
	return columns
}

func (c cloner) assignments(old []Assignment) []Assignment {
	assignments := slices.Clone(old)
	for i := range assignments {
		assignments[i].Column = c.column(assignments[i].Column)
	}
	return assignments
}
