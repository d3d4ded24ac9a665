// Package types describes Hive's types and how vectors lay them out.
//
// A *Type is immutable. Compare types with Equal, and kinds with ==.
package types
