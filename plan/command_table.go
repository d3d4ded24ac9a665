package plan

import "hs2d/data/catalog"

// TableRef names the table or view that a command works on.
type TableRef struct {
	Database, Name string
	// ID tells the table that was compiled against from a later one of the same name.
	ID int64
}

// RefTo returns a reference to a table.
func RefTo(t *catalog.Table) TableRef { return TableRef{Database: t.Database, Name: t.Name, ID: t.ID} }

// CreateTable makes an empty table, or a view.
type CreateTable struct {
	Silent
	Table       *catalog.Table
	IfNotExists bool
}

// DropTable drops a table or view.
type DropTable struct {
	Silent
	Table TableRef
	Purge bool
}

// Edit changes a copy of a table's latest version, or says why it cannot.
type Edit func(*catalog.Table) error

// AlterTable changes the definition of a table, a view or some partitions.
type AlterTable struct {
	Silent
	Table TableRef
	// Partitions, if not nil, are edited in place of the table. Edit sees each as a
	// table with the partition's storage and properties.
	Partitions []string
	Edit       Edit
	// Cascade gives every partition the table's new columns.
	Cascade bool
	// Location, if set, replaces the location.
	Location string
}

// Truncate empties some partitions of a table, or all of it if Partitions is nil.
type Truncate struct {
	Silent
	Table      TableRef
	Partitions []string
}

// AddPartitions adds partitions to a table or view.
type AddPartitions struct {
	Silent
	Table       TableRef
	Partitions  []NewPartition
	IfNotExists bool
}

// NewPartition is a partition to add. With no Location it goes in its usual folder.
type NewPartition struct {
	Values   []string
	Location string
}

// DropPartitions drops the named partitions.
type DropPartitions struct {
	Silent
	Table                   TableRef
	Partitions              []string
	Purge, IgnoreProtection bool
}

// RenamePartition gives a partition other values.
type RenamePartition struct {
	Silent
	Table     TableRef
	Partition string
	Values    []string
}

// ExchangePartitions moves the named partitions, with their files, to another table.
type ExchangePartitions struct {
	Silent
	From, To   TableRef
	Partitions []string
}

// Repair compares a table's partitions with its folders, and reports the differences.
type Repair struct {
	Report
	Table TableRef
	// Values, where not empty, are the only values of each key that are looked at.
	Values []string
	// Add makes a partition of each stray folder, and Drop drops those that have none.
	Add, Drop bool
}

// Analyze records the statistics of the named partitions, or of a table that has no keys.
type Analyze struct {
	Silent
	Table      TableRef
	Partitions []string
	// Job, which is nil under NOSCAN, gives a row for each partition that has any: its
	// keys, its number of rows, and a value for each of Measures.
	Job      *Job
	Measures []Measure
}

// Measure is one statistic of one column. Key is among catalog.ColumnStatsKeys.
type Measure struct {
	Column, Key string
}
