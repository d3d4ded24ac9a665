// Package ast is the syntax tree of HiveQL: a struct for each construct, with no
// knowledge of tables, functions or settings.
//
// The parser removes differences of spelling, so that later phases meet each
// meaning once. Names are lower case and unquoted, string literals are unescaped,
// NOT LIKE and its kin are a [Unary] around the positive form, and special call
// syntax such as extract(year FROM d) is a plain [Call]. Chains of AND, OR and one
// set operator are flat lists, and the parser bounds every other kind of nesting,
// so a tree can be walked by recursion.
package ast
