package metadata

import (
	"context"
	"regexp"
	"strings"

	"hs2d/compiler/clause"
	"hs2d/data/catalog"
	"hs2d/data/vector"
)

// Source is the catalog as one session sees it. Lists are sorted, and an object
// that does not exist is nil.
type Source interface {
	Databases(ctx context.Context) ([]string, error)
	Tables(ctx context.Context, database string) ([]catalog.TableSummary, error)
	Table(ctx context.Context, database, name string) (*catalog.Table, error)
	Routines(ctx context.Context) ([]Routine, error)
}

// Routine is a function that a statement can call.
type Routine struct {
	Name, Class, Help string
	GivesTable        bool
}

// Listing is one metadata call with its arguments.
type Listing struct {
	Name    string
	Columns []catalog.Column
	list    func(ctx context.Context, source Source, add func(row)) error
}

// row maps column names to strings, ints and bools. The other columns are NULL.
type row map[string]any

// Rows runs the call.
func (l Listing) Rows(ctx context.Context, source Source) (*vector.Batch, error) {
	rows, cells := clause.RowsOf(l.Columns), make([]any, len(l.Columns))
	err := l.list(ctx, source, func(r row) {
		for i, column := range l.Columns {
			cells[i] = r[column.Name]
		}
		rows.Add(cells...)
	})
	return rows.Batch, err
}

var columns = clause.ReportColumns

// patternSyntax has JDBC's wildcards, and those of the metastore that clients
// lean on: impyla sends ".*" for everything.
var patternSyntax = regexp.MustCompile(`(?s)\\.|\.\*|.`)

// matcher returns the test for a search pattern. Case is ignored.
func matcher(pattern string) func(name string) bool {
	expression, err := regexp.Compile("(?is)^(?:" + patternSyntax.ReplaceAllStringFunc(pattern, func(token string) string {
		switch token {
		case "%", "*", ".*":
			return ".*"
		case "_", ".":
			return "."
		case "|":
			return token
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}) + ")$")
	// Only a pattern that is not UTF-8, or absurdly long, fails to compile. No name is either.
	return func(name string) bool { return err == nil && expression.MatchString(name) }
}
