package conf

import "math"

// Where data lives.
var (
	DataDir = declare("hs2d.data.dir", text, "hs2d-data", Server,
		"Folder of the embedded metastore, the default file system and scratch files (`--data-dir`).")
	WarehouseDir = declare("hive.metastore.warehouse.dir", text, "/user/hive/warehouse", Server,
		"Folder of managed tables, on the default file system unless it has a scheme.")
	DefaultFS = declare("fs.defaultFS", text, "", Server,
		"File system of paths without a scheme; empty for a folder inside the data directory.").alias("fs.default.name")
	MetastoreURL = declare("javax.jdo.option.ConnectionURL", text, "", Server,
		"JDBC URL of a MySQL or MariaDB metastore; empty for embedded SQLite.")
	MetastoreUser = declare("javax.jdo.option.ConnectionUserName", text, "", Server,
		"User of the metastore database.")
	MetastorePassword = declare("javax.jdo.option.ConnectionPassword", text, "", Server,
		"Password of the metastore database.")
)

// What the engine may use.
var (
	Workers = declare("hs2d.workers", integer(0, 4096), "0", Server,
		"Threads that run queries; 0 for one per core.")
	MemoryLimit = declare("hs2d.memory.limit", memoryShare, "50%", Server,
		"Memory that all running queries may hold. A percentage is of the machine or container.")
	CacheSize = declare("hs2d.cache.size", memoryShare, "20%", Server,
		"Memory for decoded columns; 0 turns the cache off.")
)

// The network.
var (
	Port = declare("hive.server2.thrift.port", integer(0, math.MaxUint16), "10000", Server,
		"Port to listen on (`--port`); 0 picks a free one.")
	BindHost = declare("hive.server2.thrift.bind.host", text, "127.0.0.1", Server,
		"Address to listen on (`--bind`).")
)
