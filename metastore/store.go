package metastore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"
)

// Config says which database to use.
type Config struct {
	// URL is the JDBC URL of a MySQL or MariaDB database. If it is empty, or names
	// Derby as Hive's own default does, the metastore is embedded in File.
	URL            string
	User, Password string
	File           string
}

// Embedded reports whether the metastore is a SQLite file.
func (c Config) Embedded() bool {
	url := strings.TrimSpace(c.URL)
	return url == "" || strings.HasPrefix(url, "jdbc:derby:") && !strings.HasPrefix(url, "jdbc:derby://")
}

// dialect is all that differs between the databases.
type dialect struct {
	// singleWriter says that a writing transaction has the database to itself.
	singleWriter bool
	isolation    sql.IsolationLevel // of writing transactions
	forUpdate    string             // ends a SELECT that locks rows
	forShare     string             // ends a SELECT that keeps rows from changing
	onDuplicate  string             // joins an INSERT to the assignments for a row that exists
	// inserted names, in such an assignment, the value that the INSERT had for a column.
	inserted func(column string) string
	// mustRetry recognises an error that another transaction caused.
	mustRetry    func(error) bool
	missingTable func(error) bool
	// createTables runs the CREATE TABLE statements, one process at a time.
	createTables func(ctx context.Context, s *Store, statements []string) error
}

const (
	maxWriters = 16
	// lockPatience is how long a transaction keeps trying while others hold its locks.
	lockPatience = 5 * time.Minute
)

// Store is an open metastore. It is safe for concurrent use.
type Store struct {
	*dialect
	db   *sql.DB
	name string // for messages; free of secrets
	// writers bounds the writing transactions, which may wait on each other, so that
	// readers always find a connection.
	writers    chan struct{}
	ids        idBlocks
	memory     memory
	statements atomic.Int64
}

// Ping fails unless the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db.PingContext(ctx) }

func newStore(db *sql.DB, d *dialect, name string) *Store {
	writers := maxWriters
	if d.singleWriter {
		writers = 1
	}
	return &Store{dialect: d, db: db, name: name, writers: make(chan struct{}, writers)}
}

func connect(ctx context.Context, config Config) (*Store, error) {
	if config.Embedded() {
		return connectSQLite(config.File)
	}
	return connectMySQL(ctx, config)
}

// Open connects to a metastore, and creates its tables if it has none.
func Open(ctx context.Context, config Config) (*Store, error) {
	s, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := s.ensureSchema(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends the store's connections.
func (s *Store) Close() error { return s.db.Close() }

// String names the database.
func (s *Store) String() string { return s.name }

// Statements returns how many statements have been sent to the database.
func (s *Store) Statements() int64 { return s.statements.Load() }

// ErrOutcomeUnknown says that a COMMIT got no answer, and may have happened.
// errors.Unwrap gives the cause alone.
var ErrOutcomeUnknown = errors.New("the statement may or may not have taken effect")

// commitError is an ErrOutcomeUnknown that unwraps to its cause.
type commitError struct{ cause error }

func (e commitError) Error() string        { return e.cause.Error() + "; " + ErrOutcomeUnknown.Error() }
func (e commitError) Is(target error) bool { return target == ErrOutcomeUnknown }
func (e commitError) Unwrap() error        { return e.cause }

// View runs read on one consistent state of the metastore.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	return s.retry(ctx, func() error { return s.transact(ctx, &sql.TxOptions{ReadOnly: true}, read) })
}

// Update runs change in a transaction, which commits if change returns nil. If
// another transaction gets in its way, it is undone and run again.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	select {
	case s.writers <- struct{}{}:
		defer func() { <-s.writers }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return s.update(ctx, change)
}

func (s *Store) update(ctx context.Context, change func(*Tx) error) error {
	return s.retry(ctx, func() error { return s.transact(ctx, &sql.TxOptions{Isolation: s.isolation}, change) })
}

func (s *Store) retry(ctx context.Context, attempt func() error) error {
	start := time.Now()
	for {
		err := attempt()
		if err == nil || !s.mustRetry(err) || time.Since(start) > lockPatience {
			return err
		}
		select {
		case <-time.After(rand.N(10 * time.Millisecond)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*Tx) error) error {
	tx := &Tx{store: s, ctx: ctx, driverCtx: ctx, readOnly: options.ReadOnly}
	if s.singleWriter {
		// Interrupting SQLite costs the connection, and with it a database in memory.
		// Its statements are short, so ctx is checked between them.
		tx.driverCtx = context.WithoutCancel(ctx)
	}
	var err error
	if tx.sql, err = s.db.BeginTx(tx.driverCtx, options); err != nil {
		return s.failure(err)
	}
	defer func() { _ = tx.sql.Rollback() }() // does nothing after a commit
	if err := work(tx); err != nil || options.ReadOnly {
		return err
	}
	if s.singleWriter {
		tx.advanceGeneration()
	}
	if !tx.ready() {
		return tx.err
	}
	switch err := tx.sql.Commit(); {
	case err == nil:
		return nil
	case s.mustRetry(err):
		return s.failure(err)
	default:
		return commitError{s.failure(err)}
	}
}

func (s *Store) failure(err error) error { return fmt.Errorf("metastore %s: %w", s.name, err) }
