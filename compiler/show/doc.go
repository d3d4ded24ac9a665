// Package show answers SHOW and DESCRIBE.
//
// The statement's snapshot holds all that they report, so their rows are made here, at
// compile time. Layouts follow HiveServer2's down to the padding, because tools such
// as Hue and SQLAlchemy find their way through DESCRIBE by matching its cells.
package show
