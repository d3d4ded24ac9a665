// Package javatime has Java's SimpleDateFormat, in the US locale, and its names for
// time zones.
//
// Parsing is lenient, as Java's is by default: a field past its range runs on into
// the next, and text after the last field is ignored. Weeks begin on Sunday, and
// week 1 is the one that holds 1 January. The calendar is Gregorian throughout.
package javatime
