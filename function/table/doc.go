// Package table declares the table functions that turn collections and argument
// lists into rows. json_tuple and parse_url_tuple live with their parsers.
package table

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{explode, posExplode, inline, stack, replicateRows}
