// Package xml declares the functions that query XML text with XPath 1.0.
//
// As in Hive, names match without regard to namespaces. Nothing that a document
// refers to is ever fetched.
package xml

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{
	xpathList, xpathString, xpathBoolean, xpathShort, xpathInt, xpathLong, xpathFloat, xpathDouble,
}
