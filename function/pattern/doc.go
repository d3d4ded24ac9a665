// Package pattern declares LIKE and the functions that take Java regular expressions.
//
// A kernel compiles each distinct pattern once. Extracts and pieces are spans of
// the input's own bytes.
package pattern

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{like, likeAny, likeAll, rlike, regexpExtract, regexpReplace, split, strToMap}
