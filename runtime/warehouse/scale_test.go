package warehouse_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"hs2d/conf"
)

var partitions = flag.Int("partitions", 1000, "how many partitions to repair, list, prune and drop")

func TestManyPartitionsTakeFewStatements(t *testing.T) {
	t.Parallel()
	s := site{dir: t.TempDir()}
	for i := range *partitions {
		must(t, os.MkdirAll(filepath.Join(s.dir, "fs/t", fmt.Sprintf("a=%d/b=%d", i/100, i%100)), 0o777))
	}
	must(t, os.WriteFile(filepath.Join(s.dir, "fs/t/a=4/b=7/rows"), []byte("1\n"), 0o666))
	c := s.start(t)
	c.run("CREATE EXTERNAL TABLE t (n int) PARTITIONED BY (a int, b int) LOCATION '/t'", "MSCK REPAIR TABLE t")
	if listed := len(c.run("SHOW PARTITIONS t")); listed != *partitions {
		t.Errorf("%d partitions are listed", listed)
	}
	c.expect("SELECT * FROM t WHERE b = 7", "1,4,7")
	c.expect("SELECT count(*) FROM t", "1")
	c.run("DROP TABLE t")
	c.stop()
	if used := c.logs.FilterMessage("closed the warehouse").All()[0].ContextMap()["metastore_statements"].(int64); used > int64(250+*partitions/15) {
		t.Errorf("that took %d statements", used)
	}
}

// The rows are several times the memory limit, and every batch has all partitions.
func TestAThousandDynamicPartitionsFitInLittleMemory(t *testing.T) {
	t.Parallel()
	c := site{dir: t.TempDir(), settings: []string{conf.MemoryLimit.Name + "=8m"}}.start(t)
	defer c.stop()
	c.run("CREATE TABLE t (n int, padding string) PARTITIONED BY (p int) STORED AS PARQUET",
		"INSERT INTO t PARTITION (p) SELECT i, concat(space(200), i), i % 1000 FROM (SELECT posexplode(split(space(99999), ' ')) AS (i, s)) n")
	c.expect("SELECT count(*), count(DISTINCT p), count(DISTINCT INPUT__FILE__NAME), sum(n % 1000 - p) FROM t", "100000,1000,1000,0")
	c.expect("SELECT n FROM t WHERE p = 7 LIMIT 3", "7", "1007", "2007")
}
