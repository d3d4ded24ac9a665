package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// fileName is that of each table's one file.
const fileName = "000000_0"

// dataset is a TPC suite at one scale. Its manifest is written last, so it marks a finished folder.
type dataset struct {
	home    string
	Tables  []table
	Queries []query
}

type table struct {
	Name    string
	Columns []column
}

type column struct{ Name, Type string } // DuckDB's type

type query struct{ Name, SQL string }

func (d *dataset) folder(format string, t table) string { return filepath.Join(d.home, format, t.Name) }

// openDataset generates a suite, "tpch" or "tpcds", unless an earlier run has.
func openDataset(ctx context.Context, o *options, suite string) (*dataset, error) {
	scale, err := strconv.ParseFloat(o.scale, 64)
	if err != nil || scale <= 0 {
		return nil, fmt.Errorf("-scale must be a positive number, not %q", o.scale)
	}
	d := &dataset{home: filepath.Join(o.data, fmt.Sprintf("%s-%v", suite, scale))}
	path := filepath.Join(d.home, "manifest.json")
	manifest, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return d, cmp.Or(err, json.Unmarshal(manifest, d))
	}
	fmt.Fprintln(os.Stderr, "generating", d.home)
	err = duckDBIn(cmp.Or(o.generator, o.duckdb)).use(ctx, func(e engine) error { return d.generate(e.(*duckDB), suite, scale) })
	if err != nil {
		return nil, fmt.Errorf("generating data (see -generator): %w", err)
	}
	if manifest, err = json.Marshal(d); err != nil {
		return nil, err
	}
	return d, os.WriteFile(path, manifest, 0o644)
}

// prepare has hs2d write the tables as ORC with Snappy, if that is the format and it has not yet.
func (d *dataset) prepare(ctx context.Context, o *options, format string) error {
	done := filepath.Join(d.home, format, "done")
	if _, err := os.Stat(done); format != "orc" || err == nil {
		return nil
	}
	return o.hs2dWith("hs2d", "hive.exec.orc.default.compress=snappy").use(ctx, func(e engine) error {
		err := e.attach(d, "parquet")
		for i := 0; i < len(d.Tables) && err == nil; i++ {
			t := d.Tables[i]
			_, err = e.run(fmt.Sprintf("insert overwrite directory %q stored as orc select * from %s", "file:"+d.folder(format, t), t.Name), false)
		}
		if err != nil {
			return err
		}
		return os.WriteFile(done, nil, 0o644)
	})
}

var (
	generators  = map[string]string{"tpch": "dbgen", "tpcds": "dsdgen"}
	copyOptions = map[string]string{"parquet": "format parquet", "text": `format csv, delimiter '|', header false, quote '~', nullstr '\N'`}
	// portable quotes names as HiveQL does, and quotes an alias that later DuckDBs reserve.
	portable = strings.NewReplacer(`"`, "`", ") AT,", ") `at`,")
)

func (d *dataset) generate(db *duckDB, suite string, scale float64) error {
	columns, err := db.runNative(fmt.Sprintf(
		"call %s(sf = %v); select table_name, column_name, data_type from information_schema.columns order by table_name, ordinal_position",
		generators[suite], scale))
	if err != nil {
		return err
	}
	for _, c := range columns.rows {
		if len(d.Tables) == 0 || d.Tables[len(d.Tables)-1].Name != *c[0] {
			d.Tables = append(d.Tables, table{Name: *c[0]})
		}
		t := &d.Tables[len(d.Tables)-1]
		t.Columns = append(t.Columns, column{*c[1], *c[2]})
	}
	for format, options := range copyOptions {
		for _, t := range d.Tables {
			if err := os.MkdirAll(d.folder(format, t), 0o755); err != nil {
				return err
			}
			if _, err := db.runNative(fmt.Sprintf("copy %s to %s (%s)", t.Name, quoted(filepath.Join(d.folder(format, t), fileName)), options)); err != nil {
				return err
			}
		}
	}
	queries, err := db.runNative(fmt.Sprintf("select query_nr, query from %s_queries() order by 1", suite))
	for _, q := range queries.rows {
		d.Queries = append(d.Queries, query{Name: *q[0], SQL: portable.Replace(strings.TrimRight(*q[1], "; \n"))})
	}
	return err
}
