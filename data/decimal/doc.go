// Package decimal does Hive's decimal arithmetic on unscaled integers.
//
// A value carries neither precision nor scale: those belong to its column's type,
// and are passed beside it. Every function here takes and gives a wide.Int, is
// exact until its one final rounding, and reports false where Hive gives NULL. Most
// have a short path for values that fit 64 bits, and turn to math/big only when an
// intermediate result passes 127. Kernels whose types rule out rounding and
// overflow do without this package and work on the integers directly.
package decimal
