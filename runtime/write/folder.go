package write

import (
	"maps"
	"slices"
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/sqlerr"
	"hs2d/plan"
	"hs2d/runtime/warehouse"
	"hs2d/storage"
	"hs2d/storage/format"
)

// folder is a table, partition or directory, and what a statement does to its files.
type folder struct {
	target *plan.Target
	// existing is the partition as the statement found it, and partition as it is to
	// be. Both are nil if there are no partition keys.
	existing, partition *catalog.Partition
	format              format.Format
	schema              format.Schema
	extension           string

	files    []warehouse.NewFile
	replaces []catalog.File
}

func (f *folder) location() string {
	if f.partition != nil {
		return f.partition.Storage.Location
	}
	return f.target.Table.Storage.Location
}

// partitionName is empty if there are no partition keys.
func (f *folder) partitionName() string {
	if f.partition == nil {
		return ""
	}
	return catalog.PartitionName(f.target.Table.PartitionKeys, f.partition.Values)
}

// folders returns a folder for each list of partition values.
func (s *statement) folders(target *plan.Target, values [][]string) ([]*folder, error) {
	t := target.Table
	names := make([]string, len(values))
	for i := range values {
		names[i] = catalog.PartitionName(t.PartitionKeys, values[i])
	}
	var existing map[string]*catalog.Partition
	var err error
	if !target.Create {
		existing, err = partitionsByName(s.ctx, s.snapshot, t, names)
	}
	folders := make([]*folder, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		f := &folder{target: target, existing: existing[names[i]]}
		if folders[i] = f; len(t.PartitionKeys) > 0 {
			f.partition, err = partitionFor(target, values[i], f.existing)
		}
		if err == nil {
			err = s.chooseFormat(f)
		}
	}
	return folders, err
}

func (s *statement) chooseFormat(f *folder) (err error) {
	if f.format, f.schema, err = storage.Resolve(f.target.Table, f.partition); err != nil {
		return err
	}
	f.schema = storage.ForWriting(f.schema, s.Settings)
	if f.target.Directory != "" {
		f.schema.Properties[format.Directory] = "true"
	}
	f.extension, err = f.format.Extension(f.schema)
	return err
}

// partitionFor returns a partition as it must be described once it holds rows of the
// table's columns. One that is overwritten takes all of the table's storage. One that
// is added to keeps its format, which its old files need.
func partitionFor(target *plan.Target, values []string, existing *catalog.Partition) (*catalog.Partition, error) {
	t := target.Table
	if existing == nil {
		return t.NewPartition(values), nil
	}
	p := existing.Clone()
	if target.Overwrite {
		p.Storage = t.Storage.Clone()
		p.Storage.Location = existing.Storage.Location
		return p, nil
	}
	if !readsAs(existing.Storage, t.Storage.Columns) {
		return nil, sqlerr.Semantic.New("partition %s of %s is in a binary format with other column types than the table has now; "+
			"rewrite it with INSERT OVERWRITE first", catalog.PartitionName(t.PartitionKeys, values), t.QualifiedName())
	}
	p.Storage.Columns = t.Storage.Columns
	if p.Storage.Buckets != t.Storage.Buckets || !slices.Equal(p.Storage.BucketColumns, t.Storage.BucketColumns) {
		p.Storage.Buckets, p.Storage.BucketColumns = -1, nil
	}
	if !slices.Equal(p.Storage.SortColumns, t.Storage.SortColumns) {
		p.Storage.SortColumns = nil
	}
	return p, nil
}

// readsAs reports whether files stay readable when they are declared with other
// columns. Only the binary SerDes keep neither text nor their own types.
func readsAs(stored catalog.Storage, columns []catalog.Column) bool {
	if !strings.Contains(stored.SerDe, "Binary") {
		return true
	}
	shared := min(len(stored.Columns), len(columns))
	return slices.EqualFunc(stored.Columns[:shared], columns[:shared], func(a, b catalog.Column) bool { return a.Type.Equal(b.Type) })
}

// sameDefinition reports whether a table is still as it was, apart from its data.
func sameDefinition(old, t *catalog.Table) bool {
	return t != nil && t.ID == old.ID && t.Temporary == old.Temporary && old.Storage.SameFormat(t.Storage) &&
		t.Storage.Location == old.Storage.Location && catalog.SameColumns(old.PartitionKeys, t.PartitionKeys) &&
		len(old.Constraints) == len(t.Constraints) &&
		maps.Equal(catalog.WithoutStatistics(old.Properties), catalog.WithoutStatistics(t.Properties))
}
