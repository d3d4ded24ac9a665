// Package lazybinary is Hive's two binary SerDes: LazyBinarySerDe, whose records are
// rows, and LazyBinaryColumnarSerDe, whose fields an RCFile keeps apart.
//
// Both write a value the same way. Numbers are Hadoop's Writables. A struct, like a
// row, has a byte of not-NULL bits before every eight fields; an array or map has its
// count and then the bits of all its members. Inside a row or another value, a string
// comes behind its variable-length size and a nested value behind a size of four bytes.
// A field that stands alone needs no size, and is NULL if it is empty.
//
// The data has no types of its own, so it can only be read as the types it was written with.
package lazybinary
