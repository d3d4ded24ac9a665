// Package plan holds what the compiler makes and the runtime runs: statements,
// trees of relational nodes, their expressions, and the stages that they are cut into.
//
// A column is a *Column, made by the one node that produces it and mentioned by
// pointer in the nodes above, so rewriting a tree never renumbers anything. Positions
// are worked out once, when the runtime builds its operators.
//
// Nodes and expressions are not changed once built: a rewrite makes new ones.
package plan
