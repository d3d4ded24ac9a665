// Package statistics estimates what a scan will give, from its files alone.
//
// Hive tables seldom have statistics in the metastore, and what they have goes stale
// when somebody drops in a file. So rows are counted from the footers or first lines of
// a few files, and columns are described by reading the start of a few splits. That
// works alike for every format. A small table is read whole.
//
// Descriptions of columns are kept for the life of the process, within a fixed budget,
// under the identity of the files that they came from. Nothing here is exact, and
// nothing here may decide an answer.
package statistics
