package plan

import (
	"hs2d/data/catalog"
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
