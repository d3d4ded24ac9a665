// Package function says what a built-in function is. The sub-packages declare
// the functions, and package builtin gathers them.
//
// A function is declared once, with its help and examples: the binder, SHOW
// FUNCTIONS, DESCRIBE FUNCTION, the reference page and a test of the examples all
// read that declaration. Binding it to the types of a call gives the result's type
// and a way to make kernels, which work on whole vectors. Constant folding,
// partition pruning and execution all run those same kernels.
package function
