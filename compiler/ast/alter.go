package ast

// AlterTable is ALTER TABLE or VIEW Name [Partition] Action.
type AlterTable struct {
	Span
	Name      TableName
	View      bool
	Partition *PartitionSpec // or nil
	Action    AlterAction
}

// AlterAction is what an AlterTable does: one of the types in this file.
type AlterAction interface {
	alterAction()
}

// Rename is RENAME TO table.
type Rename struct {
	To TableName
}

// RenamePartition is RENAME TO PARTITION (...).
type RenamePartition struct {
	To *PartitionSpec
}

// SetProperties is SET TBLPROPERTIES.
type SetProperties struct {
	Properties []Property
}

// UnsetProperties is UNSET TBLPROPERTIES or SERDEPROPERTIES.
type UnsetProperties struct {
	SerDe, IfExists bool
	Keys            []string
}

// SetSerDe is SET SERDE, or SET SERDEPROPERTIES if Class is empty.
type SetSerDe struct {
	Class      string
	Properties []Property
}

// SetFileFormat is SET FILEFORMAT.
type SetFileFormat struct {
	Format Format
}

// SetLocation is SET LOCATION.
type SetLocation struct {
	Location string
}

// SetOwner is SET OWNER Kind Name, where Kind is USER, ROLE or GROUP.
type SetOwner struct {
	Kind, Name string
}

// AddColumns is ADD COLUMNS or REPLACE COLUMNS.
type AddColumns struct {
	Replace, Cascade bool
	Columns          []ColumnDef
}

// ChangeColumn is CHANGE [COLUMN] Old New [FIRST | AFTER column].
type ChangeColumn struct {
	Old            Ident
	New            ColumnDef
	Constraints    []Constraint
	First, Cascade bool
	After          *Ident // or nil
}

// DropColumn is DROP COLUMN.
type DropColumn struct {
	Name              Ident
	IfExists, Cascade bool
}

// UpdateColumns is UPDATE COLUMNS, which takes them from the SerDe's schema.
type UpdateColumns struct {
	Cascade bool
}

// ChangePartitionKey is PARTITION COLUMN (name type).
type ChangePartitionKey struct {
	Key ColumnDef
}

// AddPartitions is ADD PARTITION (...) [LOCATION '...'] ....
type AddPartitions struct {
	IfNotExists bool
	Partitions  []NewPartition
}

// NewPartition is one item of AddPartitions.
type NewPartition struct {
	Spec     *PartitionSpec
	Location string
}

// DropPartitions is DROP PARTITION (...), ....
type DropPartitions struct {
	Specs                             []*PartitionSpec
	IfExists, Purge, IgnoreProtection bool
}

// ExchangePartitions is EXCHANGE PARTITION (...) WITH TABLE Source.
type ExchangePartitions struct {
	Spec   *PartitionSpec
	Source TableName
}

// SetBuckets is CLUSTERED BY ..., or NOT CLUSTERED if Buckets is nil.
type SetBuckets struct {
	Buckets *Buckets
}

// SetBucketCount is INTO Count BUCKETS.
type SetBucketCount struct {
	Count int64
}

// NotSorted is NOT SORTED.
type NotSorted struct{}

// SetSkew is SKEWED BY ..., or NOT SKEWED if Skew is nil.
type SetSkew struct {
	Skew *Skew
}

// NotStoredAsDirectories is NOT STORED AS DIRECTORIES.
type NotStoredAsDirectories struct{}

// AddConstraint is ADD CONSTRAINT.
type AddConstraint struct {
	Constraint Constraint
}

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	Name Ident
}

// Protect is ENABLE or DISABLE NO_DROP [CASCADE].
type Protect struct {
	Enable, Cascade bool
}

// Touch is TOUCH.
type Touch struct{}

// Concatenate is CONCATENATE, or COMPACT 'kind', which here is the same work.
type Concatenate struct{}

// UpdateStatistics is UPDATE STATISTICS [FOR COLUMN Column] SET (...).
type UpdateStatistics struct {
	Column     *Ident // or nil
	Properties []Property
}

func (*AlterTable) statement() {}

func (*Rename) alterAction()                 {}
func (*RenamePartition) alterAction()        {}
func (*SetProperties) alterAction()          {}
func (*UnsetProperties) alterAction()        {}
func (*SetSerDe) alterAction()               {}
func (*SetFileFormat) alterAction()          {}
func (*SetLocation) alterAction()            {}
func (*SetOwner) alterAction()               {}
func (*AddColumns) alterAction()             {}
func (*ChangeColumn) alterAction()           {}
func (*DropColumn) alterAction()             {}
func (*UpdateColumns) alterAction()          {}
func (*ChangePartitionKey) alterAction()     {}
func (*AddPartitions) alterAction()          {}
func (*DropPartitions) alterAction()         {}
func (*ExchangePartitions) alterAction()     {}
func (*SetBuckets) alterAction()             {}
func (*SetBucketCount) alterAction()         {}
func (*NotSorted) alterAction()              {}
func (*SetSkew) alterAction()                {}
func (*NotStoredAsDirectories) alterAction() {}
func (*AddConstraint) alterAction()          {}
func (*DropConstraint) alterAction()         {}
func (*Protect) alterAction()                {}
func (*Touch) alterAction()                  {}
func (*Concatenate) alterAction()            {}
func (*UpdateStatistics) alterAction()       {}
