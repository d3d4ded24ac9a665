// Package metadata answers the calls with which JDBC and ODBC tools explore a
// warehouse. Each answer has the columns that HiveServer2 gives it.
package metadata
