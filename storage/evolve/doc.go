// Package evolve converts columns from the types in a file to those that its table
// declares, which differ when the table was altered or another program wrote the file.
//
// It is a cast, with three differences. An integer that does not fit becomes NULL and
// does not wrap. A struct may have gained or lost fields at its end. And a conversion that
// changes no value, which is the common case, copies nothing and keeps a dictionary.
package evolve
