package catalog

import "hs2d/data/types"

// Database is a namespace of tables and functions.
type Database struct {
	Name       string
	Comment    string
	Location   string
	Owner      string
	OwnerType  string
	Properties map[string]string
}

// TableType says who owns a table's files, if it has any.
type TableType string

// The table types, as the metastore spells them.
const (
	Managed  TableType = "MANAGED_TABLE"
	External TableType = "EXTERNAL_TABLE"
	View     TableType = "VIRTUAL_VIEW"
)

// Column is a named, typed column of a table or a result.
type Column struct {
	Name    string
	Type    *types.Type
	Comment string
}

// Table is a table or a view.
type Table struct {
	ID            int64
	Database      string
	Name          string
	Type          TableType
	Temporary     bool
	Owner         string
	CreateTime    int64 // in seconds
	Storage       Storage
	PartitionKeys []Column
	Properties    map[string]string
	// ViewText is a view's query as it was written. ExpandedViewText has its table
	// names qualified, so that it means the same from any database.
	ViewText, ExpandedViewText string
}

// QualifiedName returns database.table.
func (t *Table) QualifiedName() string { return t.Database + "." + t.Name }

// Storage says where the files of a table or partition are and how to read them.
type Storage struct {
	Columns         []Column // without the partition keys
	Location        string   // a URI
	InputFormat     string   // Hive's class names, here and in the next two
	OutputFormat    string
	SerDe           string
	SerDeProperties map[string]string
	Buckets         int // -1 unless bucketed
	BucketColumns   []string
	SortColumns     []SortColumn
}

// SortColumn is one key of a table's SORTED BY.
type SortColumn struct {
	Name       string
	Descending bool
}

// DefaultPartition is the partition value that stands for NULL and the empty string.
const DefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// Partition is one folder of a partitioned table, with its own format and columns.
type Partition struct {
	ID         int64
	Values     []string // unescaped, one for each partition key
	CreateTime int64
	Storage    Storage
	Properties map[string]string
}

// Function is a permanent function.
type Function struct {
	Database   string
	Name       string
	Class      string
	Owner      string
	CreateTime int64
}

// File is one version of a data file. Equal values have equal contents.
type File struct {
	URI     string
	Size    int64
	ModTime int64 // in nanoseconds
	// Identity tells apart files that took each other's place with the same size
	// and time. On local disk it comes from the inode and its change time.
	Identity uint64
}
