// Package xpath evaluates XPath 1.0 over XML text.
//
// A document is a flat list of nodes in document order, so a set of nodes is a sorted
// list of numbers and most axes are ranges. An expression compiles to closures whose
// types are known beforehand, so that evaluating one fails only by taking too long.
//
// As in Hive, names match without regard to namespaces. Nothing that a document
// refers to is ever fetched.
package xpath
