package metastore_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/metastore"
	"hs2d/metastore/metastoretest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// inTransaction runs a test on each kind of database, with a database called 销售.
func inTransaction(t *testing.T, test func(*testing.T, *metastore.Store, *metastore.Tx)) {
	metastoretest.Each(t, func(t *testing.T, config metastore.Config) {
		s, err := metastore.Open(t.Context(), config)
		must(t, err)
		defer func() { must(t, s.Close()) }()
		must(t, s.Update(t.Context(), func(tx *metastore.Tx) error {
			must(t, tx.CreateDatabase(&catalog.Database{Name: "销售", Location: "file:/数据/销售.db"}))
			test(t, s, tx)
			return nil
		}))
	})
}

func orders() *catalog.Table {
	return &catalog.Table{
		Database: "销售", Name: "orders", Type: catalog.Managed, Owner: "ann", CreateTime: 1700000000,
		Storage: catalog.Storage{
			Columns: []catalog.Column{
				{Name: "id", Type: types.BigInt, Comment: "订单号 😀"},
				{Name: "金额", Type: types.Decimal(12, 2)},
				{Name: "tags", Type: types.Map(types.String, types.Array(types.Int))},
			},
			Location: "file:/数据/销售.db/orders", InputFormat: "in", OutputFormat: "out", SerDe: "serde",
			SerDeProperties: map[string]string{"field.delim": "\x00", "escape.delim": `\`, "quote": `'"?`},
			Buckets:         4, BucketColumns: []string{"id", "金额"},
			SortColumns: []catalog.SortColumn{{Name: "金额", Descending: true}, {Name: "id"}},
			Skew:        catalog.Skew{Columns: []string{"id", "金额"}, Values: [][]string{{"1", "2"}, {"3", "4"}}, AsDirectories: true},
		},
		PartitionKeys: []catalog.Column{{Name: "day", Type: types.String, Comment: "日期"}},
		Properties:    map[string]string{"comment": "所有订单", "transactional": "true", "long": strings.Repeat("x", 100000)},
		Constraints: []catalog.Constraint{
			{Name: "pk", Kind: catalog.PrimaryKey, Columns: []string{"day", "id"}, Rely: true},
			{Name: "positive", Kind: catalog.Check, Columns: []string{"id"}, Expression: "id > 0", Enable: true},
		},
	}
}

func reread(t *testing.T, tx *metastore.Tx, table *catalog.Table) *catalog.Table {
	t.Helper()
	found, err := tx.Table(table.Database, table.Name)
	must(t, err)
	return found
}

func TestTablesReadBack(t *testing.T) {
	inTransaction(t, func(t *testing.T, _ *metastore.Store, tx *metastore.Tx) {
		table := orders()
		view := &catalog.Table{Database: "销售", Name: "all", Type: catalog.View, ViewText: "a", ExpandedViewText: "b"}
		must(t, tx.CreateTable(table), tx.CreateTable(view))
		same(t, reread(t, tx, table), table)
		same(t, reread(t, tx, view), view)
		listed, err := tx.Tables("销售")
		must(t, err)
		same(t, listed, []catalog.TableSummary{{Name: "all", Type: catalog.View}, {Name: "orders", Type: catalog.Managed, Comment: "所有订单"}})

		altered := table.Clone()
		altered.Name, altered.Owner, altered.Storage.Skew = "sales", "bob", catalog.Skew{}
		altered.Storage.Columns = append(altered.Storage.Columns[1:], table.Storage.Columns[0])
		must(t, tx.AlterTable(table, altered))
		same(t, reread(t, tx, altered), altered)
		same(t, reread(t, tx, table), nil)
		must(t, tx.DropTable(altered), tx.DropTable(view), tx.DropDatabase("销售"))
		used, err := tx.FolderInUse("file:/数据")
		must(t, err)
		same(t, used, false)
	})
}

func TestForeignKeysFollowTheirParent(t *testing.T) {
	inTransaction(t, func(t *testing.T, _ *metastore.Store, tx *metastore.Tx) {
		parent, child := orders(), orders()
		child.Name, child.Constraints = "lines", []catalog.Constraint{{Name: "fk", Kind: catalog.ForeignKey,
			Columns: []string{"金额"}, ParentDatabase: "销售", ParentTable: "orders", ParentColumns: []string{"id"}}}
		must(t, tx.CreateTable(parent), tx.CreateTable(child))
		renamed := parent.Clone()
		renamed.Name, renamed.Storage.Columns[0].Name = "sales", "number"
		must(t, tx.AlterTable(parent, renamed))
		child.Constraints[0].ParentTable, child.Constraints[0].ParentColumns = "sales", []string{"number"}
		same(t, reread(t, tx, child), child)
		must(t, tx.DropTable(renamed))
		same(t, reread(t, tx, child).Constraints, nil)
	})
}

func TestPartitionsKeepTheirOwnColumns(t *testing.T) {
	inTransaction(t, func(t *testing.T, _ *metastore.Store, tx *metastore.Tx) {
		table := orders()
		want := []*catalog.Partition{
			table.NewPartition([]string{"A"}), table.NewPartition([]string{"a"}),
			table.NewPartition([]string{"a "}), table.NewPartition([]string{"北京/100%"}),
		}
		must(t, tx.CreateTable(table), tx.AddPartitions(table, want))
		wider := table.Clone()
		wider.Storage.Columns = append(wider.Storage.Columns, catalog.Column{Name: "note", Type: types.String})
		want[1].Storage, want[1].Properties["k"] = wider.Storage, "v"
		must(t, tx.AlterTable(table, wider), tx.AlterPartitions(wider, want[1:2]), tx.DropPartitions(want[:1]))
		got, err := tx.Partitions(wider)
		must(t, err)
		same(t, got, want[1:])
		got, err = tx.PartitionsByName(wider, []string{"day=a", "day=none"})
		must(t, err)
		same(t, got, want[1:2])

		must(t, tx.Relocate("file:/数据", "file:/moved"))
		got, err = tx.PartitionsByName(wider, []string{"day=北京%2F100%25"})
		must(t, err)
		same(t, got[0].Storage.Location, "file:/moved/销售.db/orders/day=北京%2F100%25")
	})
}

func TestTenThousandPartitionsAreBatched(t *testing.T) {
	inTransaction(t, func(t *testing.T, s *metastore.Store, tx *metastore.Tx) {
		table := orders()
		table.Storage = catalog.Storage{Columns: table.Storage.Columns, Location: table.Storage.Location}
		must(t, tx.CreateTable(table))
		var partitions []*catalog.Partition
		for i := range 10000 {
			partitions = append(partitions, table.NewPartition([]string{fmt.Sprintf("%05d", i)}))
		}
		before := s.Statements()
		must(t, tx.AddPartitions(table, partitions))
		names, err := tx.PartitionNames(table)
		must(t, err)
		got, err := tx.PartitionsByName(table, names)
		must(t, err, tx.DropTable(table))
		if len(got) != len(partitions) || got[9999].Values[0] != "09999" {
			t.Errorf("read %d partitions", len(got))
		}
		if used := s.Statements() - before; used > 500 {
			t.Errorf("adding, reading and dropping took %d statements", used)
		}
	})
}

func TestDatabasesAndFunctions(t *testing.T) {
	inTransaction(t, func(t *testing.T, _ *metastore.Store, tx *metastore.Tx) {
		d := &catalog.Database{Name: "销售", Comment: "注释", Location: "file:/d", Owner: "ann", OwnerType: "USER",
			Properties: map[string]string{"a": "1", "b": ""}}
		f := &catalog.Function{Database: "销售", Name: "f", Class: "a.B", Owner: "ann", CreateTime: 1,
			Resources: []catalog.Resource{{Kind: "JAR", URI: "file:/a.jar"}, {Kind: "FILE", URI: "file:/b"}}}
		g := &catalog.Function{Database: "销售", Name: "e", Class: "a.C"}
		must(t, tx.AlterDatabase(d), tx.CreateFunction(f), tx.CreateFunction(g))
		database, err := tx.Database("销售")
		must(t, err)
		same(t, database, d)
		functions, err := tx.Functions()
		must(t, err, tx.DropFunction("销售", "f"))
		same(t, functions, []*catalog.Function{g, f})
		dropped, err := tx.Function("销售", "f")
		must(t, err)
		same(t, dropped, nil)
	})
}

func TestServersInitialiseAndWriteAtOnce(t *testing.T) {
	metastoretest.Each(t, func(t *testing.T, config metastore.Config) {
		const servers = 4
		var running sync.WaitGroup
		failures := make([]error, servers)
		for i := range servers {
			running.Go(func() {
				s, err := metastore.Open(t.Context(), config)
				if err == nil {
					err = errors.Join(s.Update(t.Context(), func(tx *metastore.Tx) error {
						return tx.CreateDatabase(&catalog.Database{Name: fmt.Sprint("d", i), Location: "file:/d"})
					}), s.Close())
				}
				failures[i] = err
			})
		}
		running.Wait()
		must(t, failures...)
		info, err := metastore.Upgrade(t.Context(), config)
		must(t, err)
		same(t, info, metastore.Info{Database: info.Database, HiveVersion: "2.3.0", Version: 1})
	})
}

func TestAnEmptyMetastoreIsNotUpgraded(t *testing.T) {
	metastoretest.Each(t, func(t *testing.T, config metastore.Config) {
		if info, err := metastore.Upgrade(t.Context(), config); err == nil || info.Version != 0 {
			t.Errorf("got %v, %v", info, err)
		}
	})
}
