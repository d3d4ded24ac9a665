package sqlerr

// Errors in queries, by number.
var (
	AmbiguousTableAlias      = semantic(10008, "Ambiguous table alias")
	InvalidTableAlias        = semantic(10009, "Invalid table alias")
	InvalidNumber            = semantic(10029, "Invalid numerical constant")
	SampleNeedsExpression    = semantic(10060, "Sampling expression needed for non-bucketed table")
	SampleNumerator          = semantic(10061, "Numerator should not be bigger than denominator in sample clause for table")
	TableFunctionWithGroupBy = semantic(10077, "GROUP BY is not supported with a UDTF in the SELECT clause")
	MisplacedTableFunction   = semantic(10081, "UDTF's are not supported outside the SELECT clause, nor nested in expressions")
	AliasCountMismatch       = semantic(10083, "The number of aliases supplied in the AS clause does not match the number of columns output by the UDTF")
	MisplacedAggregate       = semantic(10128, "Not yet supported place for UDAF")
	SetNotInGroupBy          = semantic(10213, "Grouping sets expression is not in GROUP BY key")
	InvalidGroupPosition     = semantic(10220, "Invalid position alias in Group By")
	InvalidOrderPosition     = semantic(10221, "Invalid position alias in Order By")
	MissingOver              = semantic(10247, "Missing over clause for function :")
)

// Errors in statements that write rows, by number.
var (
	RepeatedOutput           = semantic(10087, "The same output cannot be present multiple times:")
	DynamicBeforeStatic      = semantic(10094, "Dynamic partition cannot be the parent of a static partition")
	DynamicPartitionDisabled = semantic(10095, "Dynamic partition is disabled. Either enable it by setting hive.exec.dynamic.partition=true or specify partition column values")
	DynamicPartitionStrict   = semantic(10096, "Dynamic partition strict mode requires at least one static partition column. To turn this off set hive.exec.dynamic.partition.mode=nonstrict")
	UpdateOfPartitionKey     = semantic(10292, "Updating values of partition columns is not supported")
	NoTransactionManager     = semantic(10294, "Attempt to do update or delete using transaction manager that does not support these operations.")
	NotTransactional         = semantic(10297, "Attempt to do update or delete on a table that is not transactional:")
	UpdateOfBucketKey        = semantic(10302, "Updating values of bucketing columns is not supported.")
)
