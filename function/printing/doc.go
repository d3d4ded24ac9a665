// Package printing declares printf and format_number, which follow Java's Formatter
// and DecimalFormat in the US locale.
//
// Java rounds the shortest digits that tell a double from its neighbours, not its exact
// value, and pads them with zeros. So both functions work on a string of digits, which
// serves integers and decimals as well.
package printing

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{printf, formatNumber}
