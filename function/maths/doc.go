// Package maths declares the functions of numbers: rounding, powers and logarithms,
// trigonometry, number bases and random numbers.
//
// Most take and give doubles. Those that round keep their argument's type, and round
// a double by the digits it prints as, so that round(2.675D, 2) is 2.68.
package maths
