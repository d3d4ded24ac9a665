package metastore

import (
	"fmt"
	"net"
	"strings"
	"testing"
)

func TestJDBCURLs(t *testing.T) {
	for url, want := range map[string]string{
		"jdbc:mysql://db/hive":        "hive:secret@db:3306/hive preferred false",
		"\n jdbc:mysql:///hive\n":     "hive:secret@localhost:3306/hive preferred false",
		"jdbc:mariadb://[::1]/h":      "hive:secret@[::1]:3306/h preferred false",
		"jdbc:mysql://a:1,b:2/h?x=&y": "hive:secret@a:1/h preferred false",
		"jdbc:mysql://db:3307/m?createDatabaseIfNotExist=true&useSSL=false&characterEncoding=UTF-8": "hive:secret@db:3307/m  true",
		"jdbc:mysql://db/m?user=ann&amp;password=a%26b&amp;sslMode=REQUIRED":                        "ann:a&b@db:3306/m skip-verify false",
	} {
		parsed, err := parseJDBC(Config{URL: url, User: "hive", Password: "secret"})
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		c := parsed.driver
		if got := fmt.Sprintf("%s:%s@%s/%s %s %t", c.User, c.Passwd, c.Addr, c.DBName, c.TLSConfig, parsed.createDatabase); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
	for _, url := range []string{
		"jdbc:postgresql://db/hive?password=secret", "jdbc:mysql://db?password=secret", "jdbc:mysql://ann:secret@db/hive",
		"jdbc:mysql://db/hive?password=secret%", "jdbc:mysql://db/hive?password=secret&sslMode=maybe",
	} {
		if _, err := parseJDBC(Config{URL: url}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
	if !(Config{URL: "jdbc:derby:;databaseName=metastore_db;create=true"}).Embedded() {
		t.Error("Hive's default URL does not mean the embedded metastore")
	}
}

func TestAnUnreachableServerIsNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	address := listener.Addr().String()
	_, err = Open(t.Context(), Config{URL: "jdbc:mysql://" + address + "/hive", User: "hive", Password: "secret"})
	if err == nil || !strings.Contains(err.Error(), address) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
