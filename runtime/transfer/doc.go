// Package transfer runs the commands that copy files without reading rows from them:
// EXPORT, IMPORT and Hadoop's file shell, dfs.
//
// They work like any other write. Copies are made in staging and appear in one commit,
// and what is removed goes to the trash, so no query sees half of a file or loses one
// that it is reading.
package transfer
