package function

// The Java packages of Hive's functions, for Function.Class.
const (
	UDF        = "org.apache.hadoop.hive.ql.udf."
	GenericUDF = UDF + "generic."
)
