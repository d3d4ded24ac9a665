// Package regexserde is RegexSerDe: the groups of a Java regular expression, which must
// match the whole record, are the columns. A record that does not match is a row of NULLs.
//
// A record is matched when one of its columns is first wanted, and strings are spans of
// the record's own bytes.
package regexserde
