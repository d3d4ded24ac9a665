package metastore

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

var sqliteDialect = &dialect{
	singleWriter: true,
	onDuplicate:  " ON CONFLICT DO UPDATE SET ",
	inserted:     func(column string) string { return "excluded." + column },
	mustRetry:    func(err error) bool { return sqliteCode(err) == sqlitelib.SQLITE_BUSY },
	missingTable: func(err error) bool { return sqliteCode(err) == sqlitelib.SQLITE_ERROR },
	createTables: func(ctx context.Context, s *Store, statements []string) error {
		return s.Update(ctx, func(tx *Tx) error {
			for _, statement := range statements {
				tx.exec(statement + " WITHOUT ROWID")
			}
			return tx.recordVersions()
		})
	},
}

// sqliteCode returns the primary result code of an error from SQLite, else 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

const (
	sqliteConnections = 8
	// With a write-ahead log, readers never wait for a writer, even in another process.
	sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(200)&_pragma=journal_mode(wal)" +
		"&_pragma=synchronous(full)&_pragma=foreign_keys(on)"
)

func connectSQLite(file string) (*Store, error) {
	file, err := filepath.Abs(file)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o777)
	}
	if err != nil {
		return nil, err
	}
	return openSQLite(file, (&url.URL{Scheme: "file", Path: file, RawQuery: sqliteOptions}).String(), sqliteConnections)
}

func openSQLite(name, source string, connections int) (*Store, error) {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return newStore(db, sqliteDialect, name), nil
}

// OpenMemory returns an empty metastore that lasts until it is closed. It runs one
// transaction at a time.
func OpenMemory(ctx context.Context) (*Store, error) {
	s, err := openSQLite("in memory", ":memory:", 1)
	if err != nil {
		return nil, err
	}
	if err := s.createSchema(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}
