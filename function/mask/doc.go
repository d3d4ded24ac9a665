// Package mask declares the functions that hide the characters or digits of a value.
// They work on text, integers and dates, and give NULL for any other type.
package mask

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{mask, maskFirstN, maskLastN, maskShowFirstN, maskShowLastN, maskHash}
