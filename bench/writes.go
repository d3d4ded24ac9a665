package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// In a write, $table is a new table and $location its folder. Both engines get the same codec.
var writes = []struct {
	name       string
	statements []string
}{
	{"text to ORC", []string{
		"create table $table stored as orc location $location tblproperties ('orc.compress'='ZSTD') as select * from lineitem"}},
	{"text to Parquet", []string{
		"create table $table stored as parquet location $location tblproperties ('parquet.compression'='SNAPPY') as select * from lineitem"}},
	{"dynamic partitions", []string{
		"set hive.exec.dynamic.partition.mode=nonstrict",
		"create table $table (k bigint, customer bigint, price decimal(15,2), day date, remark string) partitioned by (month string) " +
			"stored as parquet location $location tblproperties ('parquet.compression'='SNAPPY')",
		"insert into $table partition (month) select o_orderkey, o_custkey, o_totalprice, o_orderdate, o_comment, " +
			"substr(cast(o_orderdate as string), 1, 7) from orders"}},
}

// raceWrites converts text tables, and weighs the files. hs2d runs without its cache.
func raceWrites(ctx context.Context, o *options) ([]*report, error) {
	d, err := openDataset(ctx, o, "tpch")
	if err != nil {
		return nil, err
	}
	r := &report{title: fmt.Sprintf("Writing, scale %s: best of %d", o.scale, o.runs)}
	field := o.servers()
	field[0] = o.hs2dWith("hs2d", "hs2d.cache.size=0")
	return []*report{r}, r.race(ctx, field, func(e engine, record recorder) error {
		if err := e.attach(d, "text"); err != nil {
			return err
		}
		for _, w := range writes {
			var size int64
			best, err := bestOf(o.runs, func() (elapsed time.Duration, err error) {
				elapsed, size, err = timeWrite(e, o.data, w.statements)
				return elapsed, err
			})
			record(w.name, best, err)
			r.noteSize(w.name, size)
		}
		return nil
	})
}

// timeWrite returns the time of the last statement and the size of the table's files, which it then deletes.
func timeWrite(e engine, parent string, statements []string) (elapsed time.Duration, size int64, err error) {
	scratch, err := os.MkdirTemp(parent, "written_")
	if err != nil {
		return 0, 0, err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(scratch)) }()
	folder := filepath.Join(scratch, "table")
	names := strings.NewReplacer("$table", filepath.Base(scratch), "$location", strconv.Quote("file:"+folder))
	for _, sql := range statements {
		a, err := e.run(names.Replace(sql), false)
		if err != nil {
			return 0, 0, err
		}
		elapsed = a.elapsed
	}
	err = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") { // Hadoop's checksums
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return elapsed, size, err
}
