package plan

import (
	"hs2d/data/catalog"
	"hs2d/function"
	"hs2d/storage/format"
)

// UserCode is one statement's way to its session's jars and scripts.
type UserCode interface {
	// CheckAdding returns why the session may not bring code of its own, if it may not.
	CheckAdding() error
	// Function finds a Java class among the given resources and the session's. Plans know
	// it by the given name, and can call it until the statement ends.
	Function(name, class string, resources []catalog.Resource) (*function.Function, error)
}

// Transform writes Args to a script, a line for each row, and produces the lines that
// the script writes back.
type Transform struct {
	Input  Node
	Args   []Expr
	Output []*Column
	Script *Script
}

// Columns implements Node.
func (n *Transform) Columns() []*Column { return n.Output }

// Inputs implements Node.
func (n *Transform) Inputs() []Node { return []Node{n.Input} }

// Script is a program, and how rows travel to it and back.
type Script struct {
	Command  []string
	To, From Lines
	// Escaped says that tabs, line breaks and backslashes in text travel behind a backslash.
	Escaped bool
}

// Lines says how rows are spelt as lines. A value that is sent for a string column of
// the schema is spelt as clients see it: as JSON, if it is complex.
type Lines struct {
	SerDe  format.SerDe
	Schema format.Schema
}

// AddResources gives the session jars, files or archives. URIs are as they were written.
type AddResources struct {
	Silent
	Resources []catalog.Resource
}

// DeleteResources takes resources of one kind from the session: all, if no path is named.
type DeleteResources struct {
	Silent
	Kind  string
	Paths []string
}

// ListResources gives the session's resources of one kind: all, if no path is named.
type ListResources struct {
	Report
	Kind  string
	Paths []string
}
