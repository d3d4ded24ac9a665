package plan

import "hs2d/data/catalog"

// Write is a statement that writes the rows of its job's root i to Targets[i], and
// commits them all or none.
type Write struct {
	Targets []*Target
	Job     *Job
}

// ResultColumns implements Statement.
func (*Write) ResultColumns() []catalog.Column { return nil }

// Target is a table or directory to write. Its rows have the table's data columns and
// then its dynamic partition keys, all of the declared types.
type Target struct {
	// Table describes the files, also for a directory.
	Table *catalog.Table
	// Create says that the commit makes the table, as for CREATE TABLE AS SELECT.
	Create bool
	// Directory, if set, is the path of INSERT OVERWRITE [LOCAL] DIRECTORY, as written.
	Directory string
	Local     bool

	Overwrite bool
	// IfNotExists leaves a static partition that exists as it is.
	IfNotExists bool
	// StaticValues are the values of the leading partition keys.
	StaticValues []string

	// Removes says that the rows are one string column instead: the URIs of scanned
	// files of Table, which the commit discards. UPDATE, DELETE and MERGE remove the
	// files they touch, and write what remains of them through another target.
	Removes bool
	// Counts says that the rows are only counted, as those that the statement affects.
	Counts bool
	// Serial has the statement start over if any other changed Table meanwhile, as a
	// MERGE must that inserts the rows it did not find.
	Serial bool
}
