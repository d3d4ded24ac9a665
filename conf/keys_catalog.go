package conf

// Settings that change how tables are defined and described.
var (
	DropIgnoresMissing = declare("hive.exec.drop.ignorenonexistent", boolean, "true", Session,
		"Let DROP of a missing table, view, partition or function succeed without IF EXISTS.")
	RefuseIncompatibleTypes = declare("hive.metastore.disallow.incompatible.col.type.changes", boolean, "true", Session,
		"Refuse to give a column a type that its old values do not convert to implicitly.")
	CheckPartitionTypes = declare("hive.typecheck.on.insert", boolean, "true", Session,
		"Convert the values of a PARTITION clause to the types of their keys.")
	DecodePartitionName = declare("hive.decode.partition.name", boolean, "false", Session,
		"Have SHOW PARTITIONS give names without their `%XX` escapes.")
	DescribePartitionKeysApart = declare("hive.display.partition.cols.separately", boolean, "true", Session,
		"Make DESCRIBE list the partition keys again under a heading.")
	DefaultRCFileSerDe = declare("hive.default.rcfile.serde", text,
		"org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe", Session,
		"SerDe of a table that is STORED AS RCFILE and names none.")
)
