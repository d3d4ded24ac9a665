package warehouse

import (
	"context"
	"slices"
	"strings"

	"hs2d/data/catalog"
	"hs2d/metastore"
)

// Reader reads the catalog as one session sees it, with temporary tables hiding
// permanent ones. An object that does not exist is nil, with no error. Lists are sorted.
type Reader interface {
	Database(ctx context.Context, name string) (*catalog.Database, error)
	Databases(ctx context.Context) ([]string, error)
	Table(ctx context.Context, database, name string) (*catalog.Table, error)
	Tables(ctx context.Context, database string) ([]catalog.TableSummary, error)
	// PartitionNames returns escaped names, such as year=2024/month=1.
	PartitionNames(ctx context.Context, t *catalog.Table) ([]string, error)
	Partitions(ctx context.Context, t *catalog.Table) ([]*catalog.Partition, error)
	// PartitionsByName returns those of the named partitions that exist.
	PartitionsByName(ctx context.Context, t *catalog.Table, names []string) ([]*catalog.Partition, error)
	Function(ctx context.Context, database, name string) (*catalog.Function, error)
	Functions(ctx context.Context) ([]*catalog.Function, error)
}

// view implements Reader by running work on the metastore or on the session's
// temporary one. If there is no temporary one, it does not run the work.
type view func(ctx context.Context, temporary bool, work func(*metastore.Tx) error) error

func read[T any](ctx context.Context, v view, temporary bool, get func(*metastore.Tx) (T, error)) (value T, err error) {
	err = v(ctx, temporary, func(tx *metastore.Tx) (err error) {
		value, err = get(tx)
		return err
	})
	return value, err
}

func (v view) Database(ctx context.Context, name string) (*catalog.Database, error) {
	return read(ctx, v, false, func(tx *metastore.Tx) (*catalog.Database, error) { return tx.Database(name) })
}

func (v view) Databases(ctx context.Context) ([]string, error) {
	return read(ctx, v, false, (*metastore.Tx).Databases)
}

func (v view) Table(ctx context.Context, database, name string) (*catalog.Table, error) {
	if t, err := v.tableIn(ctx, true, database, name); t != nil || err != nil {
		return t, err
	}
	return v.tableIn(ctx, false, database, name)
}

func (v view) tableIn(ctx context.Context, temporary bool, database, name string) (*catalog.Table, error) {
	t, err := read(ctx, v, temporary, func(tx *metastore.Tx) (*catalog.Table, error) { return tx.Table(database, name) })
	if t != nil {
		t.Temporary = temporary
	}
	return t, err
}

func (v view) Tables(ctx context.Context, database string) ([]catalog.TableSummary, error) {
	var all []catalog.TableSummary
	for _, temporary := range []bool{true, false} {
		tables, err := read(ctx, v, temporary, func(tx *metastore.Tx) ([]catalog.TableSummary, error) { return tx.Tables(database) })
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			t.Temporary = temporary
			all = append(all, t)
		}
	}
	slices.SortStableFunc(all, func(a, b catalog.TableSummary) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b catalog.TableSummary) bool { return a.Name == b.Name }), nil
}

func (v view) PartitionNames(ctx context.Context, t *catalog.Table) ([]string, error) {
	return read(ctx, v, t.Temporary, func(tx *metastore.Tx) ([]string, error) { return tx.PartitionNames(t) })
}

func (v view) Partitions(ctx context.Context, t *catalog.Table) ([]*catalog.Partition, error) {
	return read(ctx, v, t.Temporary, func(tx *metastore.Tx) ([]*catalog.Partition, error) { return tx.Partitions(t) })
}

func (v view) PartitionsByName(ctx context.Context, t *catalog.Table, names []string) ([]*catalog.Partition, error) {
	return read(ctx, v, t.Temporary, func(tx *metastore.Tx) ([]*catalog.Partition, error) { return tx.PartitionsByName(t, names) })
}

func (v view) Function(ctx context.Context, database, name string) (*catalog.Function, error) {
	return read(ctx, v, false, func(tx *metastore.Tx) (*catalog.Function, error) { return tx.Function(database, name) })
}

func (v view) Functions(ctx context.Context) ([]*catalog.Function, error) {
	return read(ctx, v, false, (*metastore.Tx).Functions)
}
