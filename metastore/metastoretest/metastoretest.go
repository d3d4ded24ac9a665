// Package metastoretest gives tests empty metastores of each kind.
package metastoretest

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hs2d/metastore"
)

// Each runs a test on SQLite and then as [EachServer] does.
func Each(t *testing.T, test func(*testing.T, metastore.Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, metastore.Config{File: filepath.Join(t.TempDir(), "metastore.db")}) })
	EachServer(t, test)
}

// EachServer runs a test on a new database in each MySQL or MariaDB server whose
// host:port is in HS2D_TEST_MYSQL. The user root must have no password there.
func EachServer(t *testing.T, test func(*testing.T, metastore.Config)) {
	addresses := strings.Fields(os.Getenv("HS2D_TEST_MYSQL"))
	for _, address := range addresses {
		t.Run(address, func(t *testing.T) { test(t, newDatabase(t, address)) })
	}
	if len(addresses) > 0 {
		return
	}
	t.Run("mysql", func(t *testing.T) {
		if os.Getenv("CI") == "true" {
			t.Fatal("HS2D_TEST_MYSQL is not set")
		}
		t.Skip("HS2D_TEST_MYSQL is not set")
	})
}

func newDatabase(t *testing.T, address string) metastore.Config {
	name := "hs2d_test_" + strings.ToLower(rand.Text())
	t.Cleanup(func() {
		db, err := sql.Open("mysql", "root@tcp("+address+")/")
		if err == nil {
			_, err = db.Exec("DROP DATABASE IF EXISTS " + name)
			err = errors.Join(err, db.Close())
		}
		if err != nil {
			t.Error(err)
		}
	})
	return metastore.Config{URL: "jdbc:mysql://" + address + "/" + name + "?createDatabaseIfNotExist=true", User: "root"}
}
