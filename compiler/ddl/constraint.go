package ddl

import (
	"context"
	"fmt"
	"slices"

	"hs2d/compiler/ast"
	"hs2d/compiler/binder"
	"hs2d/compiler/clause"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/function/cast"
	"hs2d/plan"
)

var constraintKinds = map[ast.ConstraintKind]struct {
	kind   catalog.ConstraintKind
	prefix string // of a name that we make up
	// enforceable says that writes can check it. The others are only promises.
	enforceable bool
}{
	ast.PrimaryKey: {kind: catalog.PrimaryKey, prefix: "pk"},
	ast.ForeignKey: {kind: catalog.ForeignKey, prefix: "fk"},
	ast.Unique:     {kind: catalog.Unique, prefix: "uk"},
	ast.NotNull:    {catalog.NotNull, "nn", true},
	ast.Default:    {catalog.Default, "dc", true},
	ast.Check:      {catalog.Check, "ch", true},
}

func addConstraint(ctx context.Context, env *plan.Env, t *catalog.Table, written ast.Constraint) error {
	invalid := func(format string, args ...any) error {
		return sqlerr.InvalidConstraint.At(written.Pos(), format, args...)
	}
	kind := constraintKinds[written.Kind]
	constraint := catalog.Constraint{
		Name: written.Name, Kind: kind.kind, Columns: ast.Names(written.Columns),
		Enable: kind.enforceable && !written.Disable, Rely: written.Rely,
	}
	if constraint.Name == "" {
		constraint.Name = fmt.Sprintf("%s_%d_%d", kind.prefix, env.Now.UnixNano(), len(t.Constraints))
	}
	switch {
	case written.Validate:
		return invalid("VALIDATE is not supported; use NOVALIDATE")
	case written.Enable && !kind.enforceable:
		return invalid("a %s cannot be enforced; use DISABLE", written.Kind)
	case slices.ContainsFunc(t.Constraints, func(c catalog.Constraint) bool { return c.Name == constraint.Name }):
		return invalid("the name %s is already taken", constraint.Name)
	case kind.kind == catalog.PrimaryKey && slices.ContainsFunc(t.Constraints, func(c catalog.Constraint) bool { return c.Kind == kind.kind }):
		return invalid("a table can have only one primary key")
	}
	if err := checkReferences(t.Columns(), written.Columns); err != nil {
		return err
	}
	if written.Expr != nil {
		constraint.Expression = written.Expr.Source()
		if err := checkExpression(ctx, env, t, constraint); err != nil {
			return err
		}
	}
	if kind.kind == catalog.ForeignKey {
		parent, err := parentTable(ctx, env, t, written)
		if err != nil {
			return err
		}
		constraint.ParentDatabase, constraint.ParentTable = parent.Database, parent.Name
		constraint.ParentColumns = ast.Names(written.ParentColumns)
	}
	t.Constraints = append(t.Constraints, constraint)
	return nil
}

// parentTable returns the table that a foreign key of t refers to, which may be t.
func parentTable(ctx context.Context, env *plan.Env, t *catalog.Table, key ast.Constraint) (*catalog.Table, error) {
	parent := t
	if name := key.Parent; name.Name != t.Name || name.Database != t.Database && (name.Database != "" || env.Database != t.Database) {
		var err error
		if parent, err = clause.Table(ctx, env, name); err != nil {
			return nil, err
		}
	}
	if len(key.Columns) != len(key.ParentColumns) {
		return nil, sqlerr.InvalidConstraint.At(key.Pos(), "the foreign key has %d columns but refers to %d", len(key.Columns), len(key.ParentColumns))
	}
	return parent, checkReferences(parent.Columns(), key.ParentColumns)
}

func dropConstraint(t *catalog.Table, name string) error {
	i := slices.IndexFunc(t.Constraints, func(c catalog.Constraint) bool { return c.Name == name })
	if i < 0 {
		return sqlerr.Execution.New("The constraint: %s does not exist for the associated table: %s", name, t.QualifiedName())
	}
	t.Constraints = slices.Delete(t.Constraints, i, i+1)
	return nil
}

// checkExpression checks the condition of a CHECK or the value of a DEFAULT against t's columns.
func checkExpression(ctx context.Context, env *plan.Env, t *catalog.Table, c catalog.Constraint) error {
	switch columns := t.Columns(); c.Kind {
	case catalog.Check:
		result, err := binder.FormulaType(ctx, env, c.Expression, columns)
		if err == nil && result.Kind != types.KindBoolean {
			err = sqlerr.InvalidConstraint.New("expected a boolean but found %s", result)
		}
		if err != nil {
			return fmt.Errorf("%w in CHECK (%s)", err, c.Expression)
		}
	case catalog.Default:
		result, err := binder.FormulaType(ctx, env, c.Expression, nil)
		if err == nil {
			_, err = cast.Bind(result, columns[catalog.ColumnIndex(columns, c.Columns[0])].Type, env.FunctionContext(ctx))
		}
		if err != nil {
			return fmt.Errorf("%w in DEFAULT %s", err, c.Expression)
		}
	}
	return nil
}
