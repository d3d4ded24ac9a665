package session

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"

	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/metastore"
	"hs2d/metastore/metastoretest"
	"hs2d/session/metadata"
)

const denied = "~HiveAccessControlException Permission denied"

// site is a server that checks privileges. root is its administrator, cat is in the
// group bi, and ann owns the table secret, which has one row.
type site struct {
	*Manager
	root, ann, bob, cat *Session
}

func login(t *testing.T, m *Manager, user string) *Session {
	s, err := m.Open(t.Context(), Login{User: user})
	must(t, err)
	return s
}

func startWith(t *testing.T, config Config, overrides ...string) *Manager {
	var err error
	config.Settings, err = conf.Load(conf.Sources{Overrides: append([]string{conf.DataDir.Name + "=" + t.TempDir()}, overrides...)})
	must(t, err)
	config.Log = zap.NewNop()
	m, err := Start(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	return m
}

func newSite(t *testing.T, config Config, overrides ...string) site {
	m := startWith(t, config, append(overrides, conf.Authorization.Name+"=true", conf.Administrators.Name+"=root", conf.StaticGroups.Name+"=cat=bi")...)
	s := site{m, login(t, m, "root"), login(t, m, "ann"), login(t, m, "bob"), login(t, m, "cat")}
	run(t, s.root, "SET ROLE admin")
	run(t, s.ann, "CREATE TABLE secret (pin int) TBLPROPERTIES ('transactional'='true')", "INSERT INTO secret VALUES (42)")
	return s
}

// onEachMetastore runs a test on SQLite, and on MySQL and MariaDB if they are there.
func onEachMetastore(t *testing.T, test func(*testing.T, site)) {
	metastoretest.Each(t, func(t *testing.T, config metastore.Config) {
		test(t, newSite(t, Config{}, conf.MetastoreURL.Name+"="+config.URL))
	})
}

func run(t *testing.T, s *Session, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		op, err := s.Execute(t.Context(), Statement{SQL: sql})
		if err != nil {
			t.Fatalf("%s: %s: %v", s.User, sql, err)
		}
		op.Close()
	}
}

func refuse(t *testing.T, s *Session, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		expect(t, s, sql, denied)
	}
}

func TestEachStatementNeedsItsPrivileges(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.ann, "CREATE TABLE parts (x int) PARTITIONED BY (p int)", "INSERT INTO parts PARTITION (p=1) VALUES (1)")
	run(t, s.bob, "CREATE TABLE mine (pin int) TBLPROPERTIES ('transactional'='true')", "INSERT OVERWRITE DIRECTORY 'a' SELECT 1", "INSERT OVERWRITE DIRECTORY 'b' SELECT 1")
	const merge = "MERGE INTO secret USING mine ON secret.pin = mine.pin WHEN "
	for _, test := range []struct {
		table, privileges string
		statements        []string
	}{
		{"secret", "SELECT", []string{
			"SELECT * FROM secret", "SELECT count(*) FROM secret", "SELECT 1 FROM secret LIMIT 0", "SELECT 1 WHERE EXISTS (SELECT 1 FROM secret)",
			"WITH c AS (SELECT * FROM secret) SELECT * FROM c", "EXPLAIN SELECT * FROM secret", "EXPLAIN ANALYZE SELECT * FROM secret",
			"DESCRIBE secret", "DESCRIBE secret.pin", "DESCRIBE FORMATTED secret pin", "SHOW COLUMNS IN secret", "SHOW CREATE TABLE secret",
			"SHOW TBLPROPERTIES secret", "SHOW LOCKS secret", "CREATE TABLE twin LIKE secret", "CREATE TEMPORARY TABLE copy AS SELECT * FROM secret",
			"INSERT INTO mine SELECT * FROM secret", "DELETE FROM mine WHERE pin IN (SELECT pin FROM secret)", "EXPORT TABLE secret TO 'export'",
			"MERGE INTO mine USING secret ON secret.pin = mine.pin WHEN MATCHED THEN DELETE",
		}},
		{"parts", "SELECT", []string{"SHOW PARTITIONS parts"}},
		{"secret", "INSERT", []string{"INSERT INTO secret VALUES (1)", "EXPLAIN INSERT INTO secret VALUES (1)", "LOAD DATA INPATH 'a' INTO TABLE secret",
			"FROM mine INSERT INTO mine SELECT pin INSERT INTO secret SELECT pin"}},
		{"secret", "INSERT,DELETE", []string{"INSERT OVERWRITE TABLE secret SELECT 1", "LOAD DATA INPATH 'b' OVERWRITE INTO TABLE secret"}},
		{"secret", "SELECT,UPDATE", []string{"UPDATE secret SET pin = 2", merge + "MATCHED THEN UPDATE SET pin = 3"}},
		{"secret", "SELECT,DELETE", []string{"DELETE FROM secret", merge + "MATCHED THEN DELETE"}},
		{"secret", "SELECT,INSERT", []string{"ANALYZE TABLE secret COMPUTE STATISTICS", merge + "NOT MATCHED THEN INSERT VALUES (1)"}},
		{"parts", "INSERT", []string{"ALTER TABLE parts ADD PARTITION (p=2)"}},
		{"parts", "DELETE", []string{"ALTER TABLE parts DROP PARTITION (p=2)"}},
	} {
		for privilege := range strings.SplitSeq(test.privileges, ",") {
			run(t, s.ann, "GRANT ALL ON "+test.table+" TO USER bob", "REVOKE "+privilege+" ON "+test.table+" FROM USER bob")
			refuse(t, s.bob, test.statements...)
		}
		run(t, s.ann, "REVOKE ALL ON "+test.table+" FROM USER bob", "GRANT "+test.privileges+" ON TABLE "+test.table+" TO USER bob")
		run(t, s.bob, test.statements...)
		run(t, s.ann, "REVOKE ALL ON "+test.table+" FROM USER bob")
	}
}

func TestOwnersAndAdministrators(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.ann, "CREATE DATABASE shop", "CREATE TABLE shop.t (x int) PARTITIONED BY (p int)", "CREATE VIEW v AS SELECT 1 a",
		"GRANT ALL ON shop.t TO USER bob WITH GRANT OPTION", "GRANT ALL ON v TO USER bob")
	run(t, s.bob, "CREATE TABLE mine (x int) PARTITIONED BY (p int)", "CREATE TEMPORARY TABLE shop.scratch (x int)", "DROP TABLE shop.scratch")
	refuse(t, s.bob, "ALTER TABLE mine RENAME TO shop.mine", "ALTER TABLE mine EXCHANGE PARTITION (p=1) WITH TABLE shop.t",
		"CREATE TABLE child (x int, FOREIGN KEY (x) REFERENCES secret (pin) DISABLE NOVALIDATE)")
	owners := []string{
		"CREATE TABLE shop.u (x int)", "CREATE VIEW shop.w AS SELECT 1 a", "ALTER TABLE shop.t ADD COLUMNS (y int)",
		"ALTER TABLE shop.t SET TBLPROPERTIES ('a'='b')", "ALTER TABLE shop.t ADD PARTITION (p=1) LOCATION 'p1'", "MSCK REPAIR TABLE shop.t",
		"TRUNCATE TABLE shop.t", "ALTER TABLE shop.t DROP PARTITION (p=1) IGNORE PROTECTION", "CREATE OR REPLACE VIEW v AS SELECT 2 a",
		"ALTER VIEW v AS SELECT 3 a", "DROP VIEW v", "ALTER TABLE shop.t RENAME TO shop.t2", "DROP TABLE shop.t2", "DROP DATABASE shop CASCADE",
	}
	for _, sql := range owners {
		refuse(t, s.bob, sql)
		run(t, s.ann, sql)
	}

	run(t, s.ann, "CREATE DATABASE mixed")
	run(t, s.root, "CREATE TABLE mixed.roots (x int)")
	run(t, s.ann, "CREATE TEMPORARY TABLE mixed.roots (x int)")
	idle := login(t, s.Manager, "root")
	for _, sql := range []string{
		"dfs -ls /", "ALTER DATABASE mixed SET DBPROPERTIES ('a'='b')", "ALTER TABLE secret SET OWNER USER ann", "CREATE TEMPORARY MACRO m() 1",
		"CREATE TEMPORARY FUNCTION f AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'", "DROP FUNCTION IF EXISTS f",
		"CREATE ROLE r", "SHOW ROLES", "SHOW PRINCIPALS r", "GRANT r TO USER ann", "DROP ROLE r", "SHOW GRANT USER bob", "SHOW ROLE GRANT USER bob",
		"GRANT SELECT ON DATABASE mixed TO USER ann", "DROP DATABASE mixed CASCADE",
	} {
		refuse(t, s.ann, sql)
		refuse(t, idle, sql)
		run(t, s.root, sql)
	}
	refuse(t, s.ann, "SET ROLE admin", "GRANT admin TO USER ann")
	expect(t, s.ann, "SET hive.users.in.admin.role=ann", "~Cannot modify", "SET hive.security.authorization.enabled=false", "~Cannot modify",
		"SET hs2d.authorization.folders=/=public", "~Cannot modify")
}

func TestRoles(t *testing.T) {
	onEachMetastore(t, func(t *testing.T, s site) {
		const query = "SELECT * FROM secret"
		run(t, s.root, "CREATE ROLE Readers", "CREATE ROLE team", "GRANT readers TO ROLE team", "GRANT ROLE team TO USER bob WITH ADMIN OPTION")
		run(t, s.ann, "GRANT SELECT ON secret TO ROLE READERS")
		expect(t, s.root, "SHOW ROLES", "admin public readers team", "GRANT team TO ROLE readers", "~member of itself", "CREATE ROLE team", "~already exists",
			"DROP ROLE public", "~reserved", "GRANT nosuch TO USER bob", "~does not exist", "GRANT SELECT ON secret TO ROLE nosuch", "~does not exist",
			"SHOW PRINCIPALS team", "~bob USER true root USER ", "SHOW CURRENT ROLES", "admin", "REVOKE team FROM USER Bob", "~was not granted")
		expect(t, s.bob, query, "42", "SHOW CURRENT ROLES", "public readers team", "SHOW ROLE GRANT USER bob", "~team true ",
			"SET ROLE NONE", "", query, denied, "SET ROLE `readers`", "", query, "42", "SET ROLE ALL", "", "GRANT readers TO USER cat", denied)
		refuse(t, login(t, s.Manager, "Bob"), query)

		refuse(t, s.cat, query, "SET ROLE team")
		run(t, s.bob, "GRANT team TO GROUP bi")
		expect(t, s.cat, "SET ROLE team", "", query, "42", "GRANT team TO USER dan", denied)
		run(t, s.bob, "REVOKE team FROM GROUP bi")
		refuse(t, s.cat, query)
		run(t, s.root, "REVOKE ADMIN OPTION FOR team FROM USER bob")
		expect(t, s.bob, query, "42", "GRANT team TO USER cat", denied)

		run(t, s.root, "DROP ROLE readers", "CREATE ROLE readers", "GRANT readers TO USER bob", "GRANT admin TO ROLE team")
		expect(t, s.bob, query, denied, "SET ROLE team", "", query, denied, "SET ROLE admin", "", query, "42")
		for user, want := range map[string]bool{"root": true, "bob": true, "ann": false} {
			if got, err := s.IsAdministrator(t.Context(), user); got != want || err != nil {
				t.Errorf("IsAdministrator(%s) = %v, %v", user, got, err)
			}
		}
		run(t, s.root, "REVOKE admin FROM ROLE team")
		refuse(t, s.bob, query)
	})
}

func TestGrants(t *testing.T) {
	onEachMetastore(t, func(t *testing.T, s site) {
		const query, held = "SELECT * FROM secret", "SELECT grantor, grantee, privilege_type, is_grantable FROM information_schema.table_privileges WHERE grantee <> 'ann'"
		run(t, s.ann, "GRANT SELECT ON secret TO USER bob", "GRANT SELECT ON secret TO USER bob")
		expect(t, s.bob, "GRANT SELECT ON secret TO USER cat", denied, "SHOW GRANT USER bob ON TABLE secret", "~default secret   bob USER SELECT false ")
		run(t, s.ann, "GRANT SELECT ON secret TO USER bob WITH GRANT OPTION", "GRANT INSERT ON secret TO USER dan")
		expect(t, s.bob, "GRANT SELECT ON secret TO GROUP bi", "", "GRANT INSERT ON secret TO USER cat", denied,
			"REVOKE INSERT ON secret FROM USER dan", "~Cannot find a grant", held, "bob bi SELECT NO ann bob SELECT YES")
		expect(t, s.cat, query, "42", held, "bob bi SELECT NO")
		run(t, s.ann, "REVOKE GRANT OPTION FOR SELECT ON secret FROM USER bob", "REVOKE SELECT ON secret FROM GROUP bi")
		expect(t, s.ann, held, "ann bob SELECT NO ann dan INSERT NO", "SHOW GRANT ON secret", "~ann USER DELETE true ")
		expect(t, s.cat, query, denied, "SHOW GRANT ON ALL", "")

		// A grant follows its table through a rename, and ends with it.
		run(t, s.ann, "ALTER TABLE secret RENAME TO renamed", "CREATE TABLE secret (pin int)")
		expect(t, s.bob, "SELECT * FROM renamed", "42", query, denied)
		run(t, s.ann, "DROP TABLE renamed", "CREATE TABLE renamed (pin int)")
		refuse(t, s.bob, "SELECT * FROM renamed", "GRANT SELECT ON DATABASE default TO USER bob", "CREATE TABLE t (x int) LOCATION '/user/hive/warehouse/secret'")

		run(t, s.root, "GRANT SELECT ON DATABASE default TO ROLE public")
		expect(t, s.cat, query, "", "SHOW TABLES", "renamed secret", "SHOW GRANT ON DATABASE default", "~public ROLE SELECT false", "INSERT INTO secret VALUES (1)", denied)
		run(t, s.root, "REVOKE SELECT ON DATABASE default FROM ROLE public", "ALTER TABLE secret SET OWNER USER cat")
		expect(t, s.cat, query, "")
		refuse(t, s.ann, query)
	})
}

func TestViewsReadWithTheirOwnersRights(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.ann, "CREATE TABLE allowed AS SELECT 'bob' name", "GRANT SELECT ON secret TO USER cat",
		"CREATE VIEW v AS WITH c AS (SELECT pin FROM secret) SELECT pin FROM c JOIN allowed ON name = current_user()", "GRANT SELECT ON v TO USER bob, USER cat")
	expect(t, s.bob, "SELECT * FROM v", "42", "SELECT * FROM v, secret", denied, "CREATE VIEW w AS SELECT * FROM v", denied)
	expect(t, s.cat, "SELECT * FROM v", "", "CREATE TEMPORARY TABLE allowed AS SELECT 'cat' name", "", "SELECT * FROM v", denied,
		"CREATE VIEW w AS SELECT * FROM secret", denied)

	run(t, s.ann, "GRANT SELECT ON secret TO USER cat WITH GRANT OPTION")
	run(t, s.cat, "CREATE VIEW w AS SELECT * FROM secret", "GRANT SELECT ON w TO USER bob", "EXPORT TABLE w TO 'w'")
	expect(t, s.bob, "SELECT * FROM w", "42")
	run(t, s.ann, "REVOKE SELECT ON secret FROM USER cat")
	refuse(t, s.bob, "SELECT * FROM w")
	expect(t, s.cat, "SELECT * FROM w", denied, "IMPORT TABLE forged FROM 'w'", "", "SELECT * FROM forged", denied)

	// Nor can a table's constraint read with the rights of whoever inserts.
	expect(t, s.ann, "CREATE TABLE bait (x int DEFAULT (SELECT pin FROM secret))", "~a subquery in",
		"CREATE TABLE bait (x int CHECK (x IN (SELECT pin FROM secret)))", "~a subquery in")

	// A view does not come to read another's table that takes the name of its own.
	run(t, s.bob, "CREATE TABLE later (x int)", "CREATE VIEW trap AS SELECT * FROM later", "DROP TABLE later")
	run(t, s.ann, "CREATE TABLE later (x int)")
	refuse(t, s.bob, "SELECT * FROM trap")
}

func TestTablesAreHiddenFromThoseWhoHoldNothing(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.ann, "ALTER TABLE secret ADD CONSTRAINT secret_key PRIMARY KEY (pin) DISABLE NOVALIDATE")
	answers := func() (all []string) {
		for _, sql := range []string{
			"SHOW TABLES", "SHOW TABLE EXTENDED LIKE '*'", "SELECT * FROM secrte", "GRANT SELECT ON secrte TO USER bob", "SHOW GRANT",
			"SELECT table_name FROM information_schema.tables", "SELECT table_name FROM information_schema.columns",
		} {
			all = append(all, ask(t, s.bob, sql))
		}
		for _, listing := range []metadata.Listing{metadata.Tables("", "%", nil), metadata.Columns("", "%", "%"), metadata.PrimaryKeys(metadata.TableName{})} {
			op, err := s.bob.List(t.Context(), listing)
			all = append(all, text(t, op, err))
		}
		return all
	}
	check := func(visible bool) {
		for i, answer := range answers() {
			if strings.Contains(answer, "secret") != visible {
				t.Errorf("answer %d: %q; want the table visible: %v", i, answer, visible)
			}
		}
	}
	check(false)
	if answer := ask(t, s.bob, "SELECT pim FROM secret"); strings.Contains(answer, "pin") {
		t.Errorf("a hint names a column: %s", answer)
	}
	run(t, s.ann, "GRANT SELECT ON secret TO USER bob")
	check(true)
}

func TestCachedRowsAreCheckedToo(t *testing.T) {
	s := newSite(t, Config{})
	run(t, s.ann, "GRANT SELECT ON secret TO USER bob")
	expect(t, s.bob, "SELECT * FROM secret", "42", "SELECT * FROM secret", "42", "SELECT * FROM secret", "42")
	run(t, s.ann, "REVOKE SELECT ON secret FROM USER bob")
	refuse(t, s.bob, "SELECT * FROM secret")
}

func TestHandlesAreOfNoUseWithoutTheirSecrets(t *testing.T) {
	s := newSite(t, Config{})
	op, err := s.ann.Execute(t.Context(), Statement{SQL: "SELECT * FROM secret"})
	must(t, err)
	_, sessionErr := s.Session(Handle{ID: s.ann.Handle.ID, Secret: s.bob.Handle.Secret})
	_, operationErr := s.Operation(Handle{ID: op.Handle.ID})
	if !errors.Is(sessionErr, ErrUnknownSession) || !errors.Is(operationErr, ErrUnknownOperation) {
		t.Errorf("the ids that the log shows gave %v and %v", sessionErr, operationErr)
	}
	if op, err = s.Operation(op.Handle); text(t, op, err) != "42" {
		t.Errorf("the whole handle gave no rows: %v", err)
	}
}

type directory map[string][]string

func (d directory) Groups(_ context.Context, user string) ([]string, error) {
	if groups, ok := d[user]; ok {
		return groups, nil
	}
	return nil, errors.New("the directory is down")
}

func TestEffectiveUserAndGroups(t *testing.T) {
	s := newSite(t, Config{Groups: directory{"root": nil, "ann": nil, "bob": {"bi"}, "cat": {"other"}, "eve": nil}},
		"hadoop.proxyuser.ann.users=*", "hadoop.proxyuser.ann.hosts=*")
	run(t, s.ann, "GRANT SELECT ON secret TO GROUP bi")
	for user, want := range map[string]string{"bob": "42", "cat": "42", "eve": denied, "dan": "~the directory is down"} {
		proxied, err := s.Open(t.Context(), Login{User: "ann", ProxyUser: user, Address: netip.MustParseAddr("127.0.0.1")})
		must(t, err)
		expect(t, proxied, "SELECT * FROM secret", want, "SELECT current_groups()[0] = 'bi' FROM secret", strings.Replace(want, "42", "true", 1))
	}
}

func TestWhenPrivilegesAreChecked(t *testing.T) {
	const ldap, off = "hive.server2.authentication=LDAP", "hive.security.authorization.enabled=false"
	for _, test := range []struct {
		embedded     bool
		settings     []string
		query, roles string
	}{
		{false, nil, "", ""},
		{false, []string{"hive.server2.authentication=NOSASL"}, "", ""},
		{false, []string{ldap}, denied, denied},
		{false, []string{ldap, off}, "", denied},
		{true, []string{ldap}, "", ""},
	} {
		m := startWith(t, Config{Embedded: test.embedded}, test.settings...)
		run(t, login(t, m, "ann"), "CREATE TABLE t (x int)")
		expect(t, login(t, m, "bob"), "SELECT * FROM t", test.query, "GRANT admin TO USER bob", test.roles)
	}
}

func TestInformationSchema(t *testing.T) {
	m, _ := start(t)
	s := open(t, m)
	run(t, s, "CREATE DATABASE shop", "CREATE VIEW shop.v AS SELECT 1 a",
		"CREATE TABLE shop.t (id int NOT NULL, price decimal(7,2) DEFAULT 1.5, name varchar(9) COMMENT 'who') COMMENT 'sales' PARTITIONED BY (day date)",
		"CREATE VIEW names AS SELECT table_name FROM information_schema.tables WHERE table_schema = 'shop'")
	expect(t, s,
		"SELECT schema_name, schema_owner FROM INFORMATION_SCHEMA.SCHEMATA", "default public shop ann",
		"SELECT table_name, table_type, nvl(table_comment, '-') FROM information_schema.tables WHERE table_schema = 'shop'", "t BASE TABLE sales v VIEW -",
		"SELECT view_definition FROM information_schema.views WHERE table_name = 'v'", "SELECT 1 a",
		"SELECT column_name, ordinal_position, is_nullable, data_type, coalesce(numeric_scale, character_maximum_length, -1), nvl(column_default, '-'), "+
			"is_partition_column FROM information_schema.columns WHERE table_name = 't'",
		"id 1 NO int 0 - NO price 2 YES decimal(7,2) 2 1.5 NO name 3 YES varchar(9) 9 - NO day 4 YES date -1 - YES",
		"SELECT * FROM names", "t v", "SHOW DATABASES", "default shop",
		"USE information_schema", "", "SHOW TABLES", "columns schemata table_privileges tables views", "DESCRIBE schemata", "~schema_owner",
		"SELECT count(*) FROM tables t JOIN columns c ON t.table_name = c.table_name", "6", "SELECT * FROM tabels", "~did you mean 'tables'",
		"CREATE TABLE t (x int)", "~can only be read", "CREATE DATABASE information_schema", "~can only be read",
		"INSERT INTO schemata VALUES ('', '', '')", "~view", "DROP DATABASE information_schema", "~does not exist")
}
