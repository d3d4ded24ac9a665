package maths

import (
	"slices"

	"hs2d/function"
)

// Functions declares the functions of numbers.
var Functions = slices.Concat(rounding, signs, powers, trigonometry, bases, []*function.Function{random, widthBucket})

func example(sql, want string) []function.Example { return []function.Example{{SQL: sql, Want: want}} }
