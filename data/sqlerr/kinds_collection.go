package sqlerr

// Errors of the operators that reach into complex values.
var (
	InvalidMapIndexType = semantic(10032, "MAP key type does not match index expression type")
	NotACollection      = semantic(10033, "[] not valid on non-collection types")
	NotAStruct          = semantic(10042, ". Operator is only supported on struct or list of struct types")
)
