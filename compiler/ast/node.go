package ast

import "hs2d/data/sqlerr"

// Node is any part of a statement.
type Node interface {
	// Pos is where the node begins.
	Pos() sqlerr.Pos
	// Source is the node as it was written.
	Source() string
}

// Span is the stretch of the statement that a node covers. Every node embeds one.
type Span struct {
	Start  sqlerr.Pos
	Offset int // of Text in the statement, in bytes
	Text   string
}

// Pos implements Node.
func (s Span) Pos() sqlerr.Pos { return s.Start }

// Source implements Node.
func (s Span) Source() string { return s.Text }

// Statement is a whole statement.
type Statement interface {
	Node
	statement()
}

// Ident is a name. Its Text keeps the case and quotes that Name has lost.
type Ident struct {
	Span
	Name string
}

// Names returns the names of the identifiers.
func Names(idents []Ident) []string {
	var names []string
	for _, ident := range idents {
		names = append(names, ident.Name)
	}
	return names
}

// TableName names a table, a view or a permanent function.
type TableName struct {
	Span
	Database string // empty for the current one
	Name     string
}

// String returns the name, qualified if it was written so.
func (n TableName) String() string {
	if n.Database == "" {
		return n.Name
	}
	return n.Database + "." + n.Name
}

// Property is one 'key' = 'value' of a list such as TBLPROPERTIES.
type Property struct {
	Key, Value string
}

// PartitionSpec is PARTITION (key = value, ...).
type PartitionSpec struct {
	Span
	Keys []PartitionKey
}

// PartitionKey is one item of a PartitionSpec.
type PartitionKey struct {
	Span
	Name string
	// Op is "=", or any comparison in DROP PARTITION.
	Op Operator
	// Value is a constant, or nil for a key that is only named (a dynamic one).
	Value Expr
}

// Format is the ROW FORMAT and STORED AS clauses of a table, a directory or a script.
type Format struct {
	// Delimited is set by ROW FORMAT DELIMITED. Its clauses arrive in SerDeProperties
	// under Hive's keys: field.delim, escape.delim and so on.
	Delimited       bool
	SerDe           string
	SerDeProperties []Property
	// StoredAs is a format's short name in lower case, such as "orc".
	StoredAs                  string
	InputFormat, OutputFormat string
}
