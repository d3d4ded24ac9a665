// Package collection declares the functions that build and take apart arrays, maps,
// structs and unions.
//
// Most of them only pick elements. They list the rows of the child vector that the
// result holds and gather those once for the batch, so they work for any element
// type and copy no strings.
package collection

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{
	array, mapOf, structOf, namedStruct, createUnion,
	index, size, mapKeys, mapValues, extractUnion,
	arrayContains, arrayPosition, arrayMin, arrayMax, arrayJoin,
	sortArray, sortArrayBy,
	arraySlice, arrayCompact, arrayRemove, arrayAppend,
	arrayDistinct, arrayUnion, arrayIntersect, arrayExcept,
}
