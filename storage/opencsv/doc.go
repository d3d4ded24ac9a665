// Package opencsv is OpenCSVSerde: comma-separated values with quotes, all of which
// are strings. It splits a record as the Java library OpenCSV 2.3 does, oddities included,
// except that a quoted field may go on over line breaks.
package opencsv
