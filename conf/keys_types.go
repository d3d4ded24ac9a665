package conf

// Settings that change the rules of types.
var (
	Compatibility = declare("hive.compat", oneOf("0.12", "latest"), "0.12", Session,
		"With `latest`, dividing two integers gives a decimal instead of a double.")
	IntegerTimestampsInSeconds = declare("hive.int.timestamp.conversion.in.seconds", boolean, "false", Session,
		"Count an integer that is cast to timestamp as seconds instead of milliseconds.")
)
