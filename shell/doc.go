// Package shell is `hs2d sql`: it runs scripts and an interactive prompt with the
// habits of the old hive command, over a [Connection] to an embedded session or
// to a server.
//
// Rows go to standard output, as a table on a terminal and otherwise separated by
// tabs. All else goes to standard error.
package shell
