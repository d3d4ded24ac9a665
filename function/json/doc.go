// Package json declares the functions that read JSON text. Each checks the whole
// text, as Hive does, but decodes only what it returns.
package json

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{getJSONObject, jsonTuple, jsonRead}
