// Package reflect declares reflect, java_method and reflect2. The Java
// methods in common use that depend on nothing but their arguments are listed by
// name, each bound like any other function; a call to another goes to a JVM.
package reflect

import "hs2d/function"

// Functions lists the declarations.
var Functions = []*function.Function{reflect, reflect2}
