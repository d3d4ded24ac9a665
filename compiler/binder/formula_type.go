package binder

import (
	"context"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/plan"
)

// FormulaType returns the type of a stored expression, such as a CHECK, over some columns.
func FormulaType(ctx context.Context, env *plan.Env, sql string, columns []catalog.Column) (*types.Type, error) {
	values := make([]plan.Expr, len(columns))
	for i, column := range columns {
		values[i] = plan.NewColumn(column.Name, column.Type)
	}
	// A stored expression outlives the session's own functions and macros.
	lasting := *env
	lasting.State = &plan.State{Database: env.Database}
	e, err := newBinder(ctx, &lasting).formula(sql, catalog.ColumnNames(columns), values)
	if err != nil {
		return nil, err
	}
	return e.Type(), nil
}
