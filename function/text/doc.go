// Package text declares the functions that cut, join, search, pad and compare strings.
//
// Positions and lengths count code points, from 1. Each function first tries to
// treat its input as ASCII, eight bytes at a time, and one whose result is part of
// its input returns a span of the same bytes.
package text

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{
	length, charLength, octetLength, ascii, chr,
	upper, lower, initcap, reverse, translate, replace, quote,
	concat, concatWS, elt,
	substr, substringIndex, trim, ltrim, rtrim,
	lpad, rpad, repeat, space,
	instr, locate, findInSet, field, inFile,
	soundex, levenshtein, sentences,
}
