// Package compiler turns the text of a statement into something that the runtime runs.
//
// Each phase has a sub-package and an output of its own:
//
//	parser     text → syntax tree (ast)
//	binder     the tree of a query or a write → plan, with names and types resolved
//	optimizer  plan → a plan that gives the same rows sooner
//	stager     plan → stages
//
// Statements about the catalog are bound by ddl and show, into commands. Before
// anything is bound, authorize checks that the user may run the statement.
package compiler
