package clause

import (
	"context"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/vector"
	"hs2d/plan"
)

// Listing is the names and values of all of a table's partitions.
type Listing struct {
	Names []string
	// Texts[key][i] is a value of partition i as it is stored, and row i of Typed[key]
	// the same in the key's type.
	Texts [][]string
	Typed []*vector.Vector
}

// ListPartitions lists a table's partitions in order of name.
func ListPartitions(ctx context.Context, env *plan.Env, table *catalog.Table) (*Listing, error) {
	names, err := env.Catalog.PartitionNames(ctx, table)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Names: names, Texts: make([][]string, len(table.PartitionKeys))}
	for _, name := range names {
		_, values, err := catalog.ParsePartitionName(name)
		if err != nil {
			return nil, err
		}
		for key := range listing.Texts {
			listing.Texts[key] = append(listing.Texts[key], values[key])
		}
	}
	for key, column := range table.PartitionKeys {
		listing.Typed = append(listing.Typed, plan.PartitionValues(column.Type, listing.Texts[key]...))
	}
	return listing, nil
}

// Matching returns the names of the partitions that a clause matches.
func (l *Listing) Matching(spec Spec) []string {
	var matches []string
	for i, name := range l.Names {
		if !slices.ContainsFunc(spec.tests, func(t test) bool { return !t.admits(l, i) }) {
			matches = append(matches, name)
		}
	}
	return matches
}

// test is one key's comparison. Only DROP PARTITION has any but equality.
type test struct {
	key   int
	op    ast.Operator
	text  string
	typed *vector.Vector
}

// admits compares by the key's type. The default partition, and any value that is
// NULL in that type, equals only its own text.
func (t test) admits(l *Listing, i int) bool {
	text, typed := l.Texts[t.key][i], l.Typed[t.key]
	if typed.IsNull(i) || t.typed.IsNull(0) || text == catalog.DefaultPartition || t.text == catalog.DefaultPartition {
		return t.op == ast.Equal && text == t.text || t.op == ast.NotEqual && text != t.text
	}
	switch order := vector.Compare(typed, i, t.typed, 0); {
	case order < 0:
		return t.op == ast.Less || t.op == ast.LessOrEqual || t.op == ast.NotEqual
	case order > 0:
		return t.op == ast.Greater || t.op == ast.GreaterOrEqual || t.op == ast.NotEqual
	}
	return t.op == ast.Equal || t.op == ast.LessOrEqual || t.op == ast.GreaterOrEqual
}
