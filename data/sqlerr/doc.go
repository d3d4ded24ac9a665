// Package sqlerr declares the errors that clients can tell apart, each with
// Hive's number and SQLSTATE, since clients match on both.
//
// In Hive's numbering 1xxxx is a compile error, 2xxxx a failure at run time and
// 40000 anything else. Layers wrap errors with %w; the session finds the kind
// with errors.As and words the message as HiveServer2 does.
package sqlerr
