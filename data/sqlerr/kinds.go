package sqlerr

const (
	firstNumbered = 10000
	genericCode   = 40000
)

func semantic(code int, text string) *Kind {
	return &Kind{Code: code, State: "42000", Exception: "SemanticException", Text: text}
}

// Errors that have no number of their own.
var (
	Parse       = &Kind{Code: genericCode, State: "42000", Exception: "ParseException"}
	Semantic    = semantic(genericCode, "")
	Unsupported = semantic(genericCode, "Not supported:")
)

// Compile errors, by number.
var (
	TableNotFound         = &Kind{Code: 10001, State: "42S02", Exception: "SemanticException", Text: "Table not found"}
	InvalidColumn         = semantic(10002, "Invalid column reference")
	InvalidTableOrColumn  = semantic(10004, "Invalid table alias or column reference")
	PartitionNotFound     = semantic(10006, "Partition not found")
	AmbiguousColumn       = semantic(10007, "Ambiguous column reference")
	InvalidFunction       = semantic(10011, "Invalid function")
	InvalidArgument       = semantic(10014, "Wrong arguments")
	InvalidArgumentLength = semantic(10015, "Arguments length mismatch")
	InvalidArgumentType   = semantic(10016, "Argument type mismatch")
	NotInGroupBy          = semantic(10025, "Expression not in GROUP BY key")
	TargetColumnMismatch  = semantic(10044, "Cannot insert into target table because column number/types are different")
	DatabaseNotFound      = semantic(10072, "Database does not exist:")
)

// Failures at run time.
var (
	Execution   = &Kind{Code: 1, State: "08S01"}
	UserCode    = &Kind{Code: 2, State: "08S01"}
	OutOfMemory = &Kind{Code: 2, State: "08S01", Text: "Out of memory:"}
	Internal    = &Kind{Code: 2, State: "08S01", Text: "Internal error:"}
)
