// Package value turns single values into Hive's text and back.
//
// The parsers take bytes, allocate nothing, and report false where Hive gives NULL.
// They are as strict as Hive's text files are; a cast trims blanks first. The
// printers append to a buffer. Dates follow the proleptic Gregorian calendar, and
// are worked out by arithmetic, which is several times quicker than package time.
package value
