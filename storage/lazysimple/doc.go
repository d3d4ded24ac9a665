// Package lazysimple is Hive's LazySimpleSerDe: the delimited text of ROW FORMAT DELIMITED.
//
// Each level of nesting has a separator of one byte: the first between fields, the second
// between the members of a field, and so on. A map takes two levels. An escape byte, if
// the table has one, protects the byte after it. There is no quoting.
//
// Decoding works on a window of records at a time. One pass with vector instructions finds
// every field separator. After that a field is found by arithmetic, so only the wanted
// columns of the wanted rows are ever looked at. Plain numbers and dates are parsed eight
// bytes at once, and strings point into the records. Whatever is out of the ordinary goes
// to the general parsers of package value.
package lazysimple
