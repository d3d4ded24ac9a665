// Package operator declares the arithmetic and bit operators, under their symbols.
//
// Operators lead the profile of most queries, so binding picks a loop for the exact
// layouts of the operands, and each loop runs over the whole batch without looking
// at NULLs: whatever a NULL row's slot holds is harmless to add or multiply. Integers
// and decimals are never cast first, because all that a cast would change is a factor
// that the loop can apply itself.
package operator
