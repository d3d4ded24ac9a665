// Package catalog holds the objects that the metastore keeps: databases, tables,
// partitions and functions. They are plain values, shared by the compiler, the
// runtime and the file formats. Names are lower case.
package catalog
