// Package metastore keeps the catalog in a SQL database: embedded SQLite, or MySQL
// or MariaDB, which several servers can share.
//
// The tables are those of Hive 2.3 (hive.sql), and ids come from Hive's
// SEQUENCE_TABLE, so Hive can open the same database. What the commit protocol
// needs lives in tables of its own (hs2d.sql). One body of SQL serves every
// database; a dialect supplies the few words in which they differ.
//
// All work happens in a [Tx], from [Store.View] or [Store.Update]. A change by
// another process is seen at once. To keep that cheap, a table takes two statements
// to read, or none if an embedded metastore has not changed since it was last read,
// and partitions are read and written by the hundred, never one at a time.
//
// The package knows nothing of files and holds no rules: runtime/warehouse decides
// what may be created or dropped.
package metastore
