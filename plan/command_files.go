package plan

import "hs2d/data/catalog"

// Load is LOAD DATA. Its target has no dynamic partition keys.
type Load struct {
	Silent
	Target *Target
	Path   string // as written; it may have wildcards
	Local  bool
}

// Concatenate merges the small files of a table, or of one partition.
type Concatenate struct {
	Silent
	Table *catalog.Table
	PartitionFiles
}

// Export copies a table's definition and files to an empty folder.
type Export struct {
	Silent
	Table      *catalog.Table
	Partitions []PartitionFiles
	Path       string // as written
}

// Import makes or fills a table from what Export, or Hive's EXPORT, wrote.
type Import struct {
	Silent
	Database string
	Name     string // empty for the name that was exported
	External bool
	// Partition, if not empty, has the value of each key of the one partition to import.
	Partition map[string]string
	// Path and Location are as written.
	Path, Location string
	Guard          Guard // or nil
}

// DFS is a command of Hadoop's file shell.
type DFS struct {
	Report
	Args []string
}
