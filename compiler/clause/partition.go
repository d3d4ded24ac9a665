package clause

import (
	"context"
	"slices"
	"strings"
	"time"

	"hs2d/compiler/ast"
	"hs2d/conf"
	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/plan"
)

// Spec is a PARTITION clause, checked against its table.
type Spec struct {
	// Values has the value given for each partition key, or "" where there is none.
	Values []string

	table *catalog.Table
	tests []test
}

// Partition binds a PARTITION clause. A nil one gives no values and matches every partition.
func Partition(env *plan.Env, table *catalog.Table, clause *ast.PartitionSpec) (Spec, error) {
	spec := Spec{Values: make([]string, len(table.PartitionKeys)), table: table}
	if clause == nil {
		return spec, nil
	}
	if len(table.PartitionKeys) == 0 {
		return spec, sqlerr.Semantic.At(clause.Pos(), "table %s is not partitioned but partition spec exists", table.QualifiedName())
	}
	for _, item := range clause.Keys {
		key := catalog.ColumnIndex(table.PartitionKeys, item.Name)
		if key < 0 {
			return spec, sqlerr.Semantic.At(item.Pos(), "Partition spec contains the non-partition column %s; the keys of %s are %s",
				item.Name, table.QualifiedName(), strings.Join(catalog.ColumnNames(table.PartitionKeys), ", "))
		}
		if item.Value == nil {
			continue
		}
		text, err := partitionValue(env, table.PartitionKeys[key], item.Value)
		if err != nil {
			return spec, err
		}
		if item.Op == ast.Equal {
			if spec.Values[key] != "" {
				return spec, sqlerr.Semantic.At(item.Pos(), "Partition spec gives %s twice", item.Name)
			}
			spec.Values[key] = text
		}
		spec.tests = append(spec.tests, test{key, item.Op, text, plan.PartitionValues(table.PartitionKeys[key].Type, text)})
	}
	return spec, nil
}

// WholePartition binds a PARTITION clause that must give every key a value.
func WholePartition(env *plan.Env, table *catalog.Table, clause *ast.PartitionSpec) (Spec, error) {
	spec, err := Partition(env, table, clause)
	if err == nil && !spec.Whole() {
		err = sqlerr.Semantic.At(clause.Pos(), "%s doesn't contain all (%d) partition columns", clause.Source(), len(spec.Values))
	}
	return spec, err
}

// ExistingPartition returns the one partition that a clause names.
func ExistingPartition(ctx context.Context, env *plan.Env, table *catalog.Table, clause *ast.PartitionSpec) (*catalog.Partition, error) {
	spec, err := WholePartition(env, table, clause)
	if err != nil {
		return nil, err
	}
	names, err := spec.Names(ctx, env)
	if err != nil {
		return nil, err
	}
	partitions, err := env.Catalog.PartitionsByName(ctx, table, names)
	if err != nil {
		return nil, err
	}
	if len(partitions) == 0 {
		return nil, NotFound(clause)
	}
	// Two folders such as month=1 and month=01 may stand for one value.
	exact := slices.IndexFunc(partitions, func(p *catalog.Partition) bool { return slices.Equal(p.Values, spec.Values) })
	return partitions[max(exact, 0)], nil
}

// NotFound returns the error for a clause that matches no partition.
func NotFound(clause *ast.PartitionSpec) error {
	return sqlerr.PartitionNotFound.At(clause.Pos(), "%s", strings.TrimSpace(clause.Source()[len("partition"):]))
}

// Whole reports whether every key has a value.
func (s Spec) Whole() bool { return !slices.Contains(s.Values, "") }

// Names returns the names of the table's partitions that match, in order.
func (s Spec) Names(ctx context.Context, env *plan.Env) ([]string, error) {
	listing, err := ListPartitions(ctx, env, s.table)
	if err != nil {
		return nil, err
	}
	return listing.Matching(s), nil
}

// partitionValue spells a constant as the key's type does, so that 01 and '1' name
// the same partition of an int key.
func partitionValue(env *plan.Env, key catalog.Column, e ast.Expr) (string, error) {
	text, t, err := Constant(env, e)
	switch {
	case err != nil:
		return "", err
	case text == "":
		return "", sqlerr.Semantic.At(e.Pos(), "partition spec is invalid; field %s is empty", key.Name)
	case text == conf.DefaultPartitionName.Get(env.Settings), !conf.CheckPartitionTypes.Get(env.Settings):
		return text, nil
	case key.Type.IsText() && t.IsNumeric():
		if number := plan.PartitionValues(t, text); !number.IsNull(0) {
			text = string(value.Append(nil, number, 0))
		}
	}
	typed := plan.PartitionValues(key.Type, text)
	if typed.IsNull(0) && text != catalog.DefaultPartition {
		return "", sqlerr.PartitionValueType.At(e.Pos(), "%s of type %s as it cannot be converted to type %s", key.Name, t.Kind, key.Type)
	}
	if key.Type.Kind == types.KindString || typed.IsNull(0) {
		return text, nil
	}
	if key.Type.Kind == types.KindBoolean {
		return strings.ToLower(text), nil
	}
	return string(value.Append(nil, typed, 0)), nil
}

// Constant returns the text of a literal, which may have a sign, and a type that can hold it.
func Constant(env *plan.Env, e ast.Expr) (string, *types.Type, error) {
	switch e := e.(type) {
	case *ast.Literal:
		switch e.Kind {
		case ast.NullLiteral:
			return conf.DefaultPartitionName.Get(env.Settings), types.String, nil
		case ast.IntegerLiteral, ast.TinyIntLiteral, ast.SmallIntLiteral, ast.BigIntLiteral, ast.DecimalLiteral:
			_, fraction, _ := strings.Cut(e.Value, ".")
			return e.Value, types.Decimal(types.MaxPrecision, min(len(fraction), types.MaxPrecision)), nil
		case ast.DoubleLiteral:
			return e.Value, types.Double, nil
		}
		return e.Value, types.String, nil
	case *ast.Unary:
		if text, t, err := Constant(env, e.Operand); err == nil && e.Op == ast.Minus && t.IsNumeric() && text[0] != '-' {
			return "-" + text, t, nil
		}
	case *ast.Name:
		if name := conf.DefaultPartitionName.Get(env.Settings); e.Source() == name {
			return name, types.String, nil
		}
	case *ast.Call:
		if e.Name == "current_date" && len(e.Args) == 0 {
			return env.Now.In(conf.TimeZone.Get(env.Settings)).Format(time.DateOnly), types.String, nil
		}
	}
	return "", nil, sqlerr.Parse.At(e.Pos(), "expected a constant, such as a string in quotes, but found %s", e.Source())
}
