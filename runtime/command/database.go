package command

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
	"hs2d/runtime/warehouse"
)

func (c change) database(ctx context.Context, name string) (*catalog.Database, error) {
	database, err := c.Database(ctx, name)
	if err == nil && database == nil {
		err = warehouse.ErrConflict
	}
	return database, err
}

func (c change) createDatabase(ctx context.Context, command *plan.CreateDatabase) error {
	database := *command.Database
	if existing, err := c.Database(ctx, database.Name); err != nil || existing != nil && command.IfNotExists {
		return err
	}
	return c.CreateDatabase(ctx, &database)
}

func (c change) alterDatabase(ctx context.Context, command *plan.AlterDatabase) error {
	changes := command.Changes
	old, err := c.database(ctx, changes.Name)
	if err != nil {
		return err
	}
	database := *old
	database.Owner, database.OwnerType = cmp.Or(changes.Owner, old.Owner), cmp.Or(changes.OwnerType, old.OwnerType)
	database.Properties = map[string]string{}
	maps.Copy(database.Properties, old.Properties)
	maps.Copy(database.Properties, changes.Properties)
	if err := c.locate(&database.Location, changes.Location); err != nil {
		return err
	}
	return c.AlterDatabase(ctx, &database)
}

func (c change) dropDatabase(ctx context.Context, command *plan.DropDatabase) error {
	database, err := c.database(ctx, command.Name)
	if err != nil {
		return err
	}
	tables, err := c.Tables(ctx, database.Name)
	if err != nil {
		return err
	}
	functions, err := c.Functions(ctx)
	if err != nil {
		return err
	}
	functions = slices.DeleteFunc(slices.Clone(functions), func(f *catalog.Function) bool { return f.Database != database.Name })
	if !command.Cascade && len(tables)+len(functions) > 0 {
		return sqlerr.Execution.New("Database %s is not empty. One or more tables or functions exist; use CASCADE to drop them too.", database.Name)
	}
	for _, table := range tables {
		if err := c.dropNamed(ctx, database.Name, table); err != nil {
			return err
		}
	}
	for _, function := range functions {
		if err := c.DropFunction(ctx, function); err != nil {
			return err
		}
	}
	return c.DropDatabase(ctx, database)
}

// dropNamed drops a listed table, and the permanent one that it may hide.
func (c change) dropNamed(ctx context.Context, database string, listed catalog.TableSummary) error {
	table, err := c.Table(ctx, database, listed.Name)
	if err != nil || table == nil {
		return err
	}
	if err := c.dropUnprotected(ctx, table, false); err != nil || !listed.Temporary {
		return err
	}
	return c.dropNamed(ctx, database, catalog.TableSummary{Name: listed.Name})
}

func (c change) dropFunction(ctx context.Context, command *plan.DropFunction) error {
	function, err := c.Function(ctx, command.Database, command.Name)
	if err != nil || function == nil {
		return err
	}
	return c.DropFunction(ctx, function)
}
