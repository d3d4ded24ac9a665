package ddl

import (
	"context"
	"slices"
	"strings"

	"hs2d/compiler/ast"
	"hs2d/compiler/clause"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/plan"
)

// selectPartitions returns the names that a clause matches, never nil. A clause that
// gives every key a value must match.
func selectPartitions(ctx context.Context, env *plan.Env, table *catalog.Table, partition *ast.PartitionSpec) ([]string, error) {
	spec, err := clause.Partition(env, table, partition)
	if err != nil {
		return nil, err
	}
	names, err := spec.Names(ctx, env)
	if err == nil && len(names) == 0 && partition != nil && spec.Whole() {
		err = clause.NotFound(partition)
	}
	return append([]string{}, names...), err
}

// newValues binds the clause of a partition that is to be made.
func newValues(env *plan.Env, table *catalog.Table, partition *ast.PartitionSpec) ([]string, error) {
	spec, err := clause.WholePartition(env, table, partition)
	if err != nil {
		return nil, err
	}
	reserved := conf.DefaultPartitionName.Get(env.Settings)
	for _, value := range spec.Values {
		if strings.Contains(value, reserved) {
			return nil, sqlerr.ReservedPartitionValue.At(partition.Pos(), "(User value: %s Reserved substring: %s)", value, reserved)
		}
	}
	return spec.Values, nil
}

func addPartitions(env *plan.Env, table *catalog.Table, action *ast.AddPartitions) (plan.Statement, error) {
	command := &plan.AddPartitions{Table: plan.RefTo(table), IfNotExists: action.IfNotExists}
	for _, partition := range action.Partitions {
		values, err := newValues(env, table, partition.Spec)
		if err != nil {
			return nil, err
		}
		if table.Type == catalog.View && partition.Location != "" {
			return nil, sqlerr.Semantic.At(partition.Spec.Pos(), "LOCATION clause illegal for view partition")
		}
		command.Partitions = append(command.Partitions, plan.NewPartition{Values: values, Location: partition.Location})
	}
	return command, nil
}

func dropPartitions(ctx context.Context, env *plan.Env, table *catalog.Table, action *ast.DropPartitions) (plan.Statement, error) {
	listing, err := clause.ListPartitions(ctx, env, table)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, partition := range action.Specs {
		for _, key := range partition.Keys {
			if key.Value == nil {
				return nil, sqlerr.Parse.At(key.Pos(), "DROP PARTITION needs a comparison for %s", key.Name)
			}
		}
		spec, err := clause.Partition(env, table, partition)
		if err != nil {
			return nil, err
		}
		names := listing.Matching(spec)
		if len(names) == 0 && !mayBeMissing(env, action.IfExists) {
			return nil, clause.NotFound(partition)
		}
		all = append(all, names...)
	}
	slices.Sort(all)
	return &plan.DropPartitions{
		Table: plan.RefTo(table), Partitions: slices.Compact(all), Purge: action.Purge, IgnoreProtection: action.IgnoreProtection,
	}, nil
}

func renamePartition(ctx context.Context, env *plan.Env, table *catalog.Table, from, to *ast.PartitionSpec) (plan.Statement, error) {
	partition, err := clause.ExistingPartition(ctx, env, table, from)
	if err != nil {
		return nil, err
	}
	values, err := newValues(env, table, to)
	name := catalog.PartitionName(table.PartitionKeys, partition.Values)
	return &plan.RenamePartition{Table: plan.RefTo(table), Partition: name, Values: values}, err
}

func exchangePartitions(ctx context.Context, env *plan.Env, to *catalog.Table, action *ast.ExchangePartitions) (plan.Statement, error) {
	from, err := clause.Table(ctx, env, action.Source)
	if err != nil {
		return nil, err
	}
	names, err := selectPartitions(ctx, env, from, action.Spec)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, clause.NotFound(action.Spec)
	}
	if from.Type == catalog.View || !catalog.SameColumns(from.Storage.Columns, to.Storage.Columns) ||
		!catalog.SameColumns(from.PartitionKeys, to.PartitionKeys) {
		return nil, sqlerr.IncompatibleSchemas.New("%s and %s", from.QualifiedName(), to.QualifiedName())
	}
	taken, err := env.Catalog.PartitionsByName(ctx, to, names)
	if err == nil && len(taken) > 0 {
		err = sqlerr.PartitionExists.New("%s", catalog.PartitionName(to.PartitionKeys, taken[0].Values))
	}
	return &plan.ExchangePartitions{From: plan.RefTo(from), To: plan.RefTo(to), Partitions: names}, err
}

// changePartitionKey gives a key a type that all its values have.
func changePartitionKey(ctx context.Context, env *plan.Env, t *catalog.Table, key ast.ColumnDef) error {
	i, err := position(t.PartitionKeys, ast.Ident{Span: key.Span, Name: key.Name})
	if err != nil {
		return err
	}
	t.PartitionKeys[i] = column(key)
	if err := checkColumns(t); err != nil {
		return err
	}
	listing, err := clause.ListPartitions(ctx, env, t)
	if err != nil {
		return err
	}
	for row, name := range listing.Names {
		if listing.Typed[i].IsNull(row) && listing.Texts[i][row] != catalog.DefaultPartition {
			return sqlerr.Execution.New("the value of %s in the partition %s is not of type %s", key.Name, name, key.Type)
		}
	}
	return nil
}

func repair(ctx context.Context, env *plan.Env, s *ast.Repair) (plan.Statement, error) {
	table, err := clause.Table(ctx, env, s.Name)
	if err != nil {
		return nil, err
	}
	if table.Type == catalog.View {
		return nil, sqlerr.Semantic.At(s.Name.Pos(), "%s is a view, and has no folders to check", s.Name)
	}
	spec, err := clause.Partition(env, table, s.Partition)
	return &plan.Repair{
		Report: plan.Report{Columns: []catalog.Column{{Name: "partition", Type: types.String}}},
		Table:  plan.RefTo(table), Values: spec.Values, Add: s.Add, Drop: s.Drop,
	}, err
}
