// Package url declares the functions that take URLs apart. They follow java.net.URL,
// which checks little and decodes nothing, so net/url would give other answers.
package url

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{parseURL, parseURLTuple}
