// Package encoding declares the functions that turn bytes into text and back:
// hexadecimal, Base64 and character sets.
package encoding

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{hex, unhex, base64Of, unbase64, encode, decode}
