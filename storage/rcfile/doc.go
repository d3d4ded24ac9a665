// Package rcfile is Hive's RCFile: groups of rows in which each column is stored, and
// compressed, by itself.
//
// A group begins with a key, which has the size of each column and the run-length coded
// lengths of its fields. The fields are opaque to the format: ColumnarSerDe writes them
// as text, and LazyBinaryColumnarSerDe in binary. A column is read from the disk only
// if it is asked for. Package synced has the header and the splits.
package rcfile
