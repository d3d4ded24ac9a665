package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hs2d/conf"
)

const warehouseDir = "/user/hive/warehouse"

// usesOf returns a statement for each way to name a path. They need the tables of pathTables.
func usesOf(path string) (statements []string) {
	for _, sql := range []string{
		"CREATE EXTERNAL TABLE e (x string) LOCATION '@'", "CREATE TEMPORARY TABLE e (x string) LOCATION '@'", "CREATE TABLE e LOCATION '@' AS SELECT 1 x",
		"CREATE DATABASE d LOCATION '@'", "ALTER TABLE mine SET LOCATION '@'", "ALTER TABLE parts ADD PARTITION (p='2') LOCATION '@'",
		"ALTER TABLE parts PARTITION (p='1') SET LOCATION '@'", "LOAD DATA INPATH '@' INTO TABLE mine", "LOAD DATA INPATH '@/*' INTO TABLE mine",
		"INSERT OVERWRITE DIRECTORY '@' SELECT 1", "EXPORT TABLE mine TO '@'", "IMPORT TABLE e FROM '@'", "IMPORT EXTERNAL TABLE e FROM 'export' LOCATION '@'",
		"SELECT in_file('a', '@/000000_0')",
		"CREATE TABLE e STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='@/000000_0')", "ALTER TABLE records SET SERDEPROPERTIES ('avro.schema.url'='@/000000_0')",
	} {
		statements = append(statements, strings.ReplaceAll(sql, "@", path))
	}
	if strings.HasPrefix(path, "file:") {
		statements = append(statements, "LOAD DATA LOCAL INPATH '"+path[len("file:"):]+"' INTO TABLE mine",
			"INSERT OVERWRITE LOCAL DIRECTORY '"+path[len("file:"):]+"' SELECT 1")
	}
	return statements
}

func pathTables(t *testing.T, s *Session) {
	run(t, s, "CREATE TABLE mine (x string)", "CREATE TABLE parts (x string) PARTITIONED BY (p string)", "ALTER TABLE parts ADD PARTITION (p='1')",
		"CREATE TABLE records (x string) STORED AS AVRO", "EXPORT TABLE mine TO 'export'")
}

func writeFile(t *testing.T, name, contents string) {
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(contents), 0o600))
}

func TestPathsOfOthersAreRefused(t *testing.T) {
	data, shared := t.TempDir(), t.TempDir()
	s := newSite(t, Config{AllowPaths: []string{shared}}, conf.DataDir.Name+"="+data, conf.RoleFolders.Name+"=file:"+shared+"/open=public;file:"+shared+"/etl=etl")
	pathTables(t, s.bob)
	run(t, s.ann, "CREATE DATABASE shop", "CREATE EXTERNAL TABLE ext (x int) PARTITIONED BY (p int) LOCATION 'file:"+shared+"/open/ann'",
		"ALTER TABLE ext ADD PARTITION (p=1) LOCATION 'file:"+shared+"/open/apart'")
	must(t, os.Symlink(data+"/fs"+warehouseDir+"/secret", shared+"/open/link"))
	for _, path := range []string{
		warehouseDir + "/secret", warehouseDir + "/mine/../secret", "file:" + data + "/fs" + warehouseDir + "/secret", warehouseDir, "/", warehouseDir + "/future",
		warehouseDir + "/shop.db/future", warehouseDir + "/.hs2d-trash", "/user/ann", "../ann", "/user/bobby", "/tmp", "file:" + shared + "/etl",
		"file:" + shared + "/open/link", "file:" + shared + "/open/ann/p=2", "file:" + shared + "/open/apart",
	} {
		for _, sql := range usesOf(path) {
			expect(t, s.bob, sql, "~Permission denied")
		}
	}
	refuse(t, s.bob, "CREATE EXTERNAL TABLE e (x int) LOCATION 'file:"+shared+"/open'", "LOAD DATA LOCAL INPATH '"+shared+"/open/a*' INTO TABLE mine",
		"LOAD DATA INPATH '/user/bob/{.}{.}/hive/warehouse/secret' INTO TABLE mine", "LOAD DATA INPATH '/user/*/warehouse/secret' INTO TABLE mine")
	refuse(t, login(t, s.Manager, "hive"), "INSERT OVERWRITE DIRECTORY 'warehouse/future' SELECT 1")
	refuse(t, login(t, s.Manager, "x/../ann"), "INSERT OVERWRITE DIRECTORY 'out' SELECT 1")
	expect(t, s.ann, "SELECT * FROM secret", "42")

	run(t, s.root, "CREATE ROLE etl", "GRANT etl TO USER bob", "CREATE EXTERNAL TABLE roots (x int) LOCATION '/anywhere'")
	run(t, s.bob, "CREATE DATABASE bobs")
	for _, path := range []string{"in", "/user/bob/in2", warehouseDir + "/bobs.db/in", "file:" + shared + "/etl/in", "file:" + shared + "/open/bob"} {
		run(t, s.bob, "INSERT OVERWRITE DIRECTORY '"+path+"' SELECT 7", "CREATE EXTERNAL TABLE e (x int) LOCATION '"+path+"'",
			"LOAD DATA INPATH '"+path+"/*' INTO TABLE mine", "EXPORT TABLE mine TO '"+path+"/out'", "IMPORT TABLE i FROM '"+path+"/out'", "DROP TABLE e", "DROP TABLE i")
	}
	expect(t, s.bob, "SELECT count(*) FROM mine", "5")

	run(t, s.bob, "CREATE EXTERNAL TABLE links (x int) LOCATION 'file:"+shared+"/etl/links'")
	must(t, os.Symlink(data+"/fs"+warehouseDir+"/mine", shared+"/etl/links/mine"))
	expect(t, s.bob, "SELECT count(*) FROM links", "5")
	must(t, os.Symlink(data+"/fs"+warehouseDir+"/secret", shared+"/etl/links/secret"))
	refuse(t, s.bob, "SELECT * FROM links", "EXPORT TABLE links TO 'out'", "ANALYZE TABLE links COMPUTE STATISTICS FOR COLUMNS")
}

func TestFoldersLeftByOthersAreNotInherited(t *testing.T) {
	onEachMetastore(t, func(t *testing.T, s site) {
		run(t, s.ann, "CREATE EXTERNAL TABLE old (x int)", "ALTER TABLE old RENAME TO new", "CREATE EXTERNAL TABLE gone (x int)", "INSERT INTO gone VALUES (1)",
			"DROP TABLE gone", "CREATE DATABASE shop", "CREATE EXTERNAL TABLE shop.t (x int)", "INSERT INTO shop.t VALUES (1)", "DROP TABLE shop.t",
			"CREATE EXTERNAL TABLE shop.t (x int)", "DROP DATABASE shop CASCADE")
		run(t, s.bob, "CREATE TABLE mine (x int)", "EXPORT TABLE mine TO 'export'")
		refuse(t, s.bob, "CREATE TABLE old (x int)", "CREATE TABLE gone (x int)", "ALTER TABLE mine RENAME TO old", "IMPORT TABLE old FROM 'export'", "CREATE DATABASE shop")
		run(t, s.bob, "CREATE TABLE old (x int) LOCATION 'old'")
	})
}

func TestImportChecksTheTableThatTheExportNames(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.bob, "CREATE TABLE t (x int)", "INSERT INTO t VALUES (1)", "EXPORT TABLE t TO 'export'", "DROP TABLE t")
	run(t, s.ann, "CREATE TABLE t (x int)", "CREATE DATABASE shop")
	refuse(t, s.bob, "IMPORT FROM 'export'", "IMPORT TABLE shop.t FROM 'export'")
	run(t, s.ann, "GRANT INSERT ON t TO USER bob")
	run(t, s.bob, "IMPORT FROM 'export'")
	expect(t, s.ann, "SELECT * FROM t", "1")
}

// Not even an administrator gets out of the allowed folders, or at the server's own files.
func TestNoStatementLeavesTheAllowedFolders(t *testing.T) {
	top := t.TempDir()
	allowed, outside := top+"/allowed", top+"/outside"
	data, settings := allowed+"/data", allowed+"/conf"
	for _, folder := range []string{outside, settings, allowed + "/open"} {
		writeFile(t, folder+"/000000_0", "kept\n")
	}
	must(t, os.Symlink(outside, allowed+"/link"))
	s := newSite(t, Config{AllowPaths: []string{allowed, data, settings, data + "/metastore"}, PrivatePaths: []string{settings}}, conf.DataDir.Name+"="+data)
	pathTables(t, s.root)
	for _, path := range []string{
		"file:" + outside, "file://" + outside, "file:" + allowed + "/../outside", "file:" + allowed + "/link",
		"file:" + settings, "file:" + data + "/metastore", "file:" + data + "/scratch",
	} {
		for _, sql := range append(usesOf(path), "dfs -cat "+path+"/000000_0", "dfs -rm -r "+path, "dfs -cp "+path+" /copy", "dfs -mkdir "+path+"/new") {
			expect(t, s.root, sql, "~access denied")
		}
	}
	expect(t, s.root, "LOAD DATA LOCAL INPATH '"+allowed+"/open' INTO TABLE mine", "", "SELECT * FROM mine", "kept")

	// Neither a partition's value nor a link that appears later leads out.
	escape := strings.Repeat("../", 30) + outside
	run(t, s.root, "SET hive.exec.dynamic.partition.mode=nonstrict", "INSERT INTO parts PARTITION (p='"+escape+"') VALUES ('static')", "INSERT INTO parts PARTITION (p) VALUES ('dynamic', '"+escape+"/d')",
		"CREATE EXTERNAL TABLE late (x string) LOCATION 'file:"+allowed+"/late'")
	must(t, os.Symlink(outside+"/000000_0", allowed+"/late/link"))
	expect(t, s.root, "SELECT * FROM late", "~access denied", "SELECT count(*) FROM parts", "2")
	if entries, err := os.ReadDir(outside); len(entries) != 1 || err != nil {
		t.Errorf("the folder outside holds %v, %v", entries, err)
	}
}

func TestPasswordsStayOutOfTheLogAndSet(t *testing.T) {
	m, logs := start(t, "my.password=hunter2")
	s := open(t, m)
	run(t, s, "SET hivevar:db_password=hunter2", "SET fs.s3a.secret.key=hunter2",
		`CREATE TABLE t (password string) TBLPROPERTIES ('owner'='shown', 'hive.sql.dbcp.password' = 'it\'s hunter2')`, `SELECT * FROM t WHERE password="hunter2"`)
	told := ask(t, s, "SET") + ask(t, s, "SET my.password") + ask(t, s, "SELECT '${hiveconf:my.password}'")
	if told += logText(logs); strings.Contains(told, "hunter2") || !strings.Contains(told, "shown") {
		t.Errorf("the client or the log was told:\n%s", told)
	}
}
