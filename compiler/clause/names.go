package clause

import (
	"cmp"
	"context"

	"hs2d/compiler/ast"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
)

// Database returns the named database, or the current one if name is empty.
func Database(ctx context.Context, env *plan.Env, name string) (*catalog.Database, error) {
	name = cmp.Or(name, env.Database)
	database, err := env.Catalog.Database(ctx, name)
	if err == nil && database == nil {
		err = sqlerr.DatabaseNotFound.New("%s", name)
	}
	return database, err
}

// FindTable returns the named table or view, or nil if there is none.
func FindTable(ctx context.Context, env *plan.Env, name ast.TableName) (*catalog.Table, error) {
	return env.Catalog.Table(ctx, cmp.Or(name.Database, env.Database), name.Name)
}

// Table returns the named table or view, which must exist.
func Table(ctx context.Context, env *plan.Env, name ast.TableName) (*catalog.Table, error) {
	table, err := FindTable(ctx, env, name)
	if err != nil || table != nil {
		return table, err
	}
	tables, err := env.Catalog.Tables(ctx, cmp.Or(name.Database, env.Database))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	if nearest := Nearest(name.Name, names); nearest != "" {
		return nil, sqlerr.TableNotFound.At(name.Pos(), "'%s'; did you mean '%s'?", name, nearest)
	}
	return nil, sqlerr.TableNotFound.At(name.Pos(), "'%s'", name)
}

// Nearest returns the first of the candidates that name is most likely a misspelling
// of, or "" if none is close.
func Nearest(name string, candidates []string) string {
	nearest, fewest := "", min(len(name)/3, 3)+1
	for _, candidate := range candidates {
		if max(len(name)-len(candidate), len(candidate)-len(name)) >= fewest {
			continue
		}
		if slips := editDistance(name, candidate); slips < fewest {
			nearest, fewest = candidate, slips
		}
	}
	return nearest
}

// editDistance counts the bytes that are added, lost, changed or swapped with the next.
func editDistance(a, b string) int {
	const longest = 256 // the work is quadratic
	if len(a) > longest {
		return len(a)
	}
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(previous[j], previous[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
