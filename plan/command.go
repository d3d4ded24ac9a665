package plan

import (
	"hs2d/data/catalog"
	"hs2d/data/vector"
)

// Command is a statement that changes or reports on the catalog or the session.
//
// The compiler checks a command against the statement's snapshot, which gives most
// errors their place and number. The runtime then reads its objects again under
// their leases, so a command names the objects it changes and never carries them.
type Command interface {
	Statement
	command()
}

// Silent is embedded by the commands that give no rows.
type Silent struct{}

// ResultColumns implements Statement.
func (Silent) ResultColumns() []catalog.Column { return nil }

func (Silent) command() {}

// Report is embedded by the commands that give rows, and names their columns.
type Report struct {
	Columns []catalog.Column
}

// ResultColumns implements Statement.
func (r Report) ResultColumns() []catalog.Column { return r.Columns }

func (Report) command() {}

// Nothing is a statement that has nothing to do, such as DROP IF EXISTS of what does not.
type Nothing struct{ Silent }

// Show is a SHOW or DESCRIBE, whose rows the compiler has read from the snapshot.
type Show struct {
	Report
	Rows *vector.Batch
}

// Use changes the session's database.
type Use struct {
	Silent
	Database string
}

// KillQuery cancels running queries, of any session.
type KillQuery struct {
	Silent
	IDs []string
}

// SetTemporaryFunction defines a function for the session, or drops it if Class is empty.
type SetTemporaryFunction struct {
	Silent
	Name, Class string
	// Resources are added to the session.
	Resources []catalog.Resource
}

// SetMacro defines a macro for the session, or drops it if Macro is nil.
type SetMacro struct {
	Silent
	Name  string
	Macro *Macro
}

// CreateFunction makes a permanent function.
type CreateFunction struct {
	Silent
	Function *catalog.Function
}

// DropFunction drops a permanent function.
type DropFunction struct {
	Silent
	Database, Name string
}

// CreateDatabase makes a database. Here and in every command, a location is as it was written.
type CreateDatabase struct {
	Silent
	Database    *catalog.Database
	IfNotExists bool
}

// AlterDatabase adds properties to a database, and sets the other fields that are not empty.
type AlterDatabase struct {
	Silent
	Changes catalog.Database
}

// DropDatabase drops a database, and under Cascade all that is in it.
type DropDatabase struct {
	Silent
	Name    string
	Cascade bool
}
