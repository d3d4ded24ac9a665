package conf

import "math"

// Settings that change how a statement is compiled or run.
var (
	BatchSize = declare("hs2d.batch.size", integer(1, 1<<15), "2048", Session,
		"Rows that operators process at a time.")
	TimeZone = declare("hive.local.time.zone", timeZone, "LOCAL", Session,
		"Time zone of functions such as `unix_timestamp` and `current_timestamp`.")
	UniqueColumnNames = declare("hive.resultset.use.unique.column.names", boolean, "true", Session,
		"Name the columns of `SELECT *` as `table.column`.")
	QuotedIdentifiers = declare("hive.support.quoted.identifiers", oneOf("column", "none"), "column", Session,
		"With `none`, a name in backticks is a regular expression over column names.")
	GroupByPositionAlias = declare("hive.groupby.position.alias", boolean, "false", Session,
		"Read a number in GROUP BY as a column position.")
	OrderByPositionAlias = declare("hive.orderby.position.alias", boolean, "true", Session,
		"Read a number in ORDER BY as a column position.")
	PositionAlias = declare("hive.groupby.orderby.position.alias", boolean, "false", Session,
		"Read a number in both GROUP BY and ORDER BY as a column position.")
	MapredMode = declare("hive.mapred.mode", keyword, "nonstrict", Session,
		"`strict` turns on every `hive.strict.checks.*` check.")
	StrictCartesianProduct = declare("hive.strict.checks.cartesian.product", boolean, "false", Session,
		"Refuse a join with no equality condition.")
	StrictLargeQuery = declare("hive.strict.checks.large.query", boolean, "false", Session,
		"Refuse ORDER BY without LIMIT, and a scan of a partitioned table without a partition filter.")
	StrictOrderByNoLimit = declare("hive.strict.checks.orderby.no.limit", boolean, "false", Session,
		"Refuse ORDER BY without LIMIT.")
	StrictNoPartitionFilter = declare("hive.strict.checks.no.partition.filter", boolean, "false", Session,
		"Refuse a scan of a partitioned table without a partition filter.")
	StrictTypeSafety = declare("hive.strict.checks.type.safety", boolean, "false", Session,
		"Refuse to compare a bigint with a string or a double.")
	AutoConvertJoin = declare("hive.auto.convert.join", boolean, "true", Session,
		"Let the optimiser choose which side of a join is held in memory.")
	Reducers = declare("mapreduce.job.reduces", integer(-1, math.MaxInt32), "-1", Session,
		"Number of outputs of DISTRIBUTE BY, CLUSTER BY and SORT BY; -1 leaves it to hs2d.").alias("mapred.reduce.tasks")
	DynamicPartition = declare("hive.exec.dynamic.partition", boolean, "true", Session,
		"Allow INSERT to take partition values from its rows.")
	DynamicPartitionMode = declare("hive.exec.dynamic.partition.mode", keyword, "strict", Session,
		"`strict` demands at least one static partition column; every other value lifts that.")
	MaxDynamicPartitions = declare("hive.exec.max.dynamic.partitions", integer(0, math.MaxInt), "1000", Session,
		"Most partitions that one INSERT may write.")
	DefaultPartitionName = declare("hive.exec.default.partition.name", text, "__HIVE_DEFAULT_PARTITION__", Session,
		"Partition value that stands for NULL or the empty string.")
	TransactionManager = declare("hive.txn.manager", text, "org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager", Session,
		"Chooses the code of the error for changing rows of a table that is not transactional.")
	DefaultFileFormat = declare("hive.default.fileformat", text, "TextFile", Session,
		"Format of a table created without STORED AS.")
)
