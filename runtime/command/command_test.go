package command_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/session"
)

type client struct {
	t       *testing.T
	session *session.Session
}

// start opens a new warehouse, which may also use the folder returned.
func start(t *testing.T) (connect func() client, folder string) {
	settings, folder := conf.New(), t.TempDir()
	must(t, settings.Set(conf.DataDir.Name, t.TempDir()))
	sessions, err := session.Start(t.Context(), session.Config{Settings: settings, Log: zap.NewNop(), AllowPaths: []string{folder}})
	must(t, err)
	t.Cleanup(func() { must(t, sessions.Close()) })
	return func() client {
		s, err := sessions.Open(t.Context(), session.Login{User: "ana"})
		must(t, err)
		return client{t, s}
	}, folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// try returns a line for each row, with | between its trimmed cells.
func (c client) try(sql string) (lines []string, err error) {
	op, err := c.session.Execute(c.t.Context(), session.Statement{SQL: sql})
	if err != nil {
		return nil, err
	}
	defer op.Close()
	for more := op.HasRows(); more; {
		rows, err := op.Fetch(c.t.Context(), 0, false)
		if err != nil {
			return nil, err
		}
		for cells := range rows.Text() {
			var texts []string
			for _, cell := range cells {
				texts = append(texts, strings.TrimSpace(string(cell)))
			}
			lines = append(lines, strings.Join(texts, "|"))
		}
		more = rows.More
	}
	return lines, nil
}

func (c client) run(sql string) string {
	c.t.Helper()
	lines, err := c.try(sql)
	if err != nil {
		c.t.Fatalf("%.2000s: %v", sql, err)
	}
	return strings.Join(lines, "\n")
}

func (c client) expect(sql string, parts ...string) {
	c.t.Helper()
	got := c.run(sql)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			c.t.Errorf("%s lacks %q:\n%s", sql, part, got)
		}
	}
}

const elaborateTable = "create external table d.t (" +
	"id int not null comment 'it''s \\'the\\' key;\\n编号', `odd ``name` struct<`a b`:decimal(5,2),`end`:array<char(3)>>, " +
	"n bigint default -1 check (n <> 0), at timestamp with local time zone, " +
	"constraint t_key primary key (id) disable rely, foreign key (n) references d.parent (id), check (id < n) disable) " +
	"comment 'a \\\\ b' partitioned by (day date comment 'of sale') clustered by (id) sorted by (n desc, id) into 4 buckets " +
	"skewed by (id, n) on ((1, -2), (3, 4)) stored as directories " +
	"row format delimited fields terminated by '\\001' escaped by '\\\\' null defined as '' location '/some where' tblproperties ('k'='\\t')"

var times = regexp.MustCompile(`(?m)^(CreateTime:|\|transient_lastDdlTime|View Original Text:).*$`)

func TestShowCreateTableMakesTheSameTable(t *testing.T) {
	connect, _ := start(t)
	c := connect()
	c.run("create database d")
	c.run("create table d.parent (id bigint)")
	for kind, definitions := range map[string][]string{
		"table": {elaborateTable, "create transactional table d.t (a int) stored as parquet"},
		"view":  {"create view d.t (a comment 'first', b) comment 'v' partitioned on (b) tblproperties ('k'='v') as select id + 1, id from d.parent"},
	} {
		for _, definition := range definitions {
			c.run(definition)
			script, want := c.run("show create table d.t"), c.run("describe formatted d.t")
			c.run("drop " + kind + " d.t")
			c.run(script)
			if got := c.run("describe formatted d.t"); times.ReplaceAllString(got, "") != times.ReplaceAllString(want, "") {
				t.Errorf("%s\nmade\n%s\ninstead of\n%s", script, got, want)
			}
			c.run("drop " + kind + " d.t")
		}
	}
}

func TestReportsWithPathsAndTimes(t *testing.T) {
	connect, folder := start(t)
	c := connect()
	uri := "file:" + folder
	c.run("create database d comment 'shop' location '" + uri + "/d' with dbproperties ('b'='2')")
	c.run("alter database d set dbproperties ('a'='1')")
	c.run("alter database d set owner role Admins")
	c.expect("describe database extended d", "d|shop|"+uri+"/d|Admins|ROLE|{a=1, b=2}")
	c.expect("show create database d", "CREATE DATABASE `d`\nCOMMENT\n'shop'\nLOCATION\n'"+uri+"/d'\nWITH DBPROPERTIES (\n'a'='1',\n'b'='2')")

	c.run("create table d.t (a array<int>) partitioned by (p int) row format delimited fields terminated by '\\t'")
	c.run("insert into d.t partition (p=1) select array(1, 2)")
	c.expect("describe formatted d.t", "Owner:|ana|", "Location:|"+uri+"/d/t|", "Table Type:|MANAGED_TABLE|",
		"|numPartitions|1", "|totalSize|4", `|field.delim|\t`)
	c.expect("describe extended d.t", "Detailed Table Information|Table(tableName:t, dbName:d, owner:ana,", "location:"+uri+"/d/t,")
	c.expect("show table extended in d like 't'", "columns:struct columns { list<i32> a}", "totalNumberFiles:1\ntotalFileSize:4")

	c.run("alter table d.t partition (p=1) set location '" + uri + "/elsewhere'")
	c.expect("describe formatted d.t partition (p=1)", "Partition Value:|[1]|", "Location:|"+uri+"/elsewhere|")
	c.expect("describe extended d.t partition (p=1)", "Partition(values:[1], dbName:d, tableName:t,")
	c.expect("select count(*) from d.t", "0")

	c.expect("describe function extended ucase", "ucase(", "Synonyms: upper", "> SELECT ", "Function type:BUILTIN")
	c.expect("show conf 'hive.exec.dynamic.partition'", "true|BOOLEAN|")
}

func TestAlterationsShowInDescribe(t *testing.T) {
	connect, _ := start(t)
	c := connect()
	c.run("create table t (a int, b int) partitioned by (p int, q string)")
	c.run("insert into t partition (p=-1, q='x') values (1, 2), (3, 4)")
	c.run("insert into t partition (p=-1, q='y') values (5, 6)")
	for _, step := range [][2]string{
		{"set owner user Bo", "Owner:|Bo|"},
		{"touch", "|last_modified_by|ana"},
		{"clustered by (a) sorted by (b desc) into 2 buckets", "Bucket Columns:|[a]|\nSort Columns:|[Order(col:b, order:0)]|"},
		{"into 8 buckets", "Num Buckets:|8|"},
		{"change a first_column int", "Bucket Columns:|[first_column]|"},
		{"not sorted", "Sort Columns:|[]|"},
		{"skewed by (b) on (1, 2) stored as directories", "Stored As SubDirectories:|Yes|\nSkewed Columns:|[b]|\nSkewed Values:|[[1], [2]]|"},
		{"not stored as directories", "Sort Columns:|[]|\nSkewed Columns:"},
		{"not skewed", "Sort Columns:|[]|\nStorage Desc Params:"},
		{"set fileformat parquet", "ParquetHiveSerDe"},
		{"set tblproperties ('EXTERNAL'='true')", "Table Type:|EXTERNAL_TABLE|"},
	} {
		c.run("alter table t " + step[0])
		c.expect("describe formatted t", step[1])
	}
	c.expect("select sum(b) from t", "12") // the partitions are still text
	c.run("analyze table t partition (p=-1, q='x') compute statistics for columns b")
	c.expect("describe formatted t partition (p=-1, q='x') b", "b|int|2|4|0|2|")
	c.expect("describe formatted t partition (p=-1, q='y') b", "b|int||||")
}

func TestLocationsAreConfined(t *testing.T) {
	connect, _ := start(t)
	c := connect()
	c.run("create table t (a int) partitioned by (p int)")
	c.run("alter table t add partition (p=1)")
	outside := t.TempDir()
	for _, sql := range []string{
		"create database d location '%s'", "alter database default set location '%s'",
		"create table u (a int) location '%s'", "create table u location '%s' as select 1 a",
		"alter table t set location '%s'", "alter table t partition (p=1) set location '%s'",
		"alter table t add partition (p=2) location '%s'",
	} {
		if _, err := c.try(fmt.Sprintf(sql, "file:"+outside)); err == nil || !strings.Contains(err.Error(), "--allow-path") {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestConcurrentChangesAreAllKept(t *testing.T) {
	const sessions = 6
	connect, _ := start(t)
	var group sync.WaitGroup
	for i := range sessions {
		c := connect()
		group.Go(func() {
			for _, sql := range []string{
				"create table if not exists t (a int) partitioned by (p int)",
				fmt.Sprintf("alter table t add columns (c%d int) cascade", i),
				fmt.Sprintf("alter table t add if not exists partition (p=-1) partition (p=%d)", i),
			} {
				if _, err := c.try(sql); err != nil {
					t.Errorf("%s: %v", sql, err)
				}
			}
		})
	}
	group.Wait()
	c := connect()
	for i := range sessions {
		c.expect("describe t partition (p=-1)", fmt.Sprintf("c%d|int", i))
		c.expect("show partitions t", fmt.Sprintf("p=%d", i))
	}
}

func TestRepairOfManyPartitions(t *testing.T) {
	const days, hours = 50, 24
	connect, folder := start(t)
	for i := range days * hours {
		must(t, os.MkdirAll(filepath.Join(folder, fmt.Sprintf("day=%d/hour=%02d", i/hours, i%hours)), 0o700))
	}
	c := connect()
	c.run("create external table t (a int) partitioned by (day int, hour int) location 'file:" + folder + "'")
	c.run("msck repair table t")
	c.run("alter table t drop partition (day >= 10), partition (hour = 5)")
	if got, want := strings.Count(c.run("show partitions t"), "day="), 10*(hours-1); got != want {
		t.Errorf("%d partitions are left, want %d", got, want)
	}
}
