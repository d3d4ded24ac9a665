package conf

// WriterSettings are handed to the writers of files as properties. A table property of
// the same name wins.
var WriterSettings = []*Declaration{
	declare("hive.exec.compress.output", boolean, "false", Session,
		"Compress the text files, SequenceFiles, RCFiles and Avro files that a statement writes.").Declaration,
	declare("mapreduce.output.fileoutputformat.compress.codec", text, "org.apache.hadoop.io.compress.DefaultCodec", Session,
		"Hadoop class of the codec for `hive.exec.compress.output`.").alias("mapred.output.compression.codec").Declaration,
	declare("mapreduce.output.fileoutputformat.compress.type", oneOf("none", "record", "block"), "record", Session,
		"What a compressed SequenceFile compresses at a time.").alias("mapred.output.compression.type").Declaration,
	declare("hive.exec.orc.default.compress", oneOf("none", "zlib", "snappy", "lz4", "zstd"), "zlib", Session,
		"Codec of the ORC files of a table that has no `orc.compress`.").Declaration,
	declare("hive.exec.orc.write.format", oneOf("0.11", "0.12"), "0.12", Session,
		"Version of the ORC files of a table that has no `orc.write.format`.").Declaration,
	declare("avro.output.codec", oneOf("deflate", "snappy", "bzip2", "zstandard", "null"), "deflate", Session,
		"Codec of Avro files under `hive.exec.compress.output`.").Declaration,
	declare("parquet.compression", oneOf("uncompressed", "none", "snappy", "gzip", "zstd", "lz4", "lz4_raw", "brotli"), "snappy", Session,
		"Codec of the Parquet files that a statement writes.").Declaration,
}

// Declared so that a script that relies on another delimiter fails, and does not misread its files.
var _ = declare("textinputformat.record.delimiter", oneOf("", `\n`, `\r\n`), "", Session,
	"Only line breaks are supported.")
