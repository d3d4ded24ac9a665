// Package ddl binds the statements that define databases, tables, views and
// functions, and makes each a plan.Command.
//
// Whatever can be checked against the statement's snapshot is checked here. An ALTER
// becomes a plan.Edit, a function that the runtime applies to the table as it is once
// the lease is held, so two sessions that alter one table never undo each other's work.
//
// SHOW and DESCRIBE are in package show.
package ddl
