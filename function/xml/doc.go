// Package xml declares the functions that query XML text with XPath 1.0.
// As in Hive, an invalid expression or an empty text gives NULL, and invalid XML an error.
package xml

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{
	xpathList, xpathString, xpathBoolean, xpathShort, xpathInt, xpathLong, xpathFloat, xpathDouble,
}
