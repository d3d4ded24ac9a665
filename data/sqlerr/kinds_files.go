package sqlerr

// Errors of statements that write or move files.
var (
	InvalidPath        = semantic(10027, "Invalid path")
	IllegalPath        = semantic(10028, "Path is not legal")
	NeedPartition      = semantic(10062, "Need to specify partition columns because the destination table is partitioned")
	ViewAsTarget       = semantic(10090, "A view cannot be used as target table for LOAD or INSERT")
	TableHasData       = semantic(10119, "Table exists and contains data files")
	IncompatibleImport = semantic(10120, "The existing table is not compatible with the import spec.")
	ImmutableTable     = semantic(10256, "Inserting into a non-empty immutable table is not allowed")
	TooManyPartitions  = &Kind{Code: 2, State: "08S01", Text: "Too many dynamic partitions:"}
)
