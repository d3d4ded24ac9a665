// Package clause binds the clauses that many kinds of statement share: a table's
// name, PARTITION (...), and ROW FORMAT with STORED AS.
package clause
