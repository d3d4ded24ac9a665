package metastore

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
)

const (
	hiveVersion = "2.3.0"
	ownVersion  = 1
)

var (
	//go:embed hive.sql
	hiveSchema string
	//go:embed hs2d.sql
	ownSchema string
)

// Info describes a metastore's schema.
type Info struct {
	Database    string
	HiveVersion string // empty if there are no Hive tables
	Version     int    // of hs2d's own tables; 0 if there are none
}

func (i Info) String() string {
	switch {
	case i.Version == 0 && i.HiveVersion == "":
		return fmt.Sprintf("Metastore: %s\nNot initialised", i.Database)
	case i.Version == 0:
		return fmt.Sprintf("Metastore: %s\nHive schema: %s\nhs2d schema: none", i.Database, i.HiveVersion)
	}
	return fmt.Sprintf("Metastore: %s\nHive schema: %s\nhs2d schema: %d", i.Database, i.HiveVersion, i.Version)
}

// Describe reports a metastore's versions without creating any table.
func Describe(ctx context.Context, config Config) (Info, error) {
	if _, err := os.Stat(config.File); config.Embedded() && errors.Is(err, os.ErrNotExist) {
		return Info{Database: config.File}, nil
	}
	s, err := connect(ctx, config)
	if err != nil {
		return Info{}, err
	}
	info, err := s.describe(ctx)
	return info, errors.Join(err, s.Close())
}

// Init creates the tables that a metastore lacks.
func Init(ctx context.Context, config Config) (Info, error) {
	s, err := Open(ctx, config)
	if err != nil {
		return Info{}, err
	}
	info, err := s.describe(ctx)
	return info, errors.Join(err, s.Close())
}

// Upgrade brings an existing metastore to this program's version. One that Hive
// 2.3 made gains hs2d's own tables.
func Upgrade(ctx context.Context, config Config) (Info, error) {
	info, err := Describe(ctx, config)
	if err != nil {
		return info, err
	}
	if info.HiveVersion == "" {
		return info, fmt.Errorf("metastore %s has no schema to upgrade; run `hs2d schema init`", info.Database)
	}
	return Init(ctx, config)
}

func (s *Store) describe(ctx context.Context) (Info, error) {
	info := Info{Database: s.name}
	read := func(query string, into any) error {
		err := s.View(ctx, func(tx *Tx) error {
			tx.scan(query, nil, []any{into}, func() {})
			return tx.err
		})
		if s.missingTable(err) {
			return nil
		}
		return err
	}
	// In this order, a schema that is being created is never seen without its Hive version.
	if err := read("SELECT VERSION FROM HS2D_VERSION", &info.Version); err != nil {
		return info, err
	}
	return info, read("SELECT SCHEMA_VERSION FROM VERSION", &info.HiveVersion)
}

func (s *Store) ensureSchema(ctx context.Context) error {
	info, err := s.describe(ctx)
	switch {
	case err != nil:
		return err
	case info.HiveVersion != "" && !strings.HasPrefix(info.HiveVersion, "2.3."):
		return s.failure(fmt.Errorf("it has the schema of Hive %s, and hs2d opens only that of Hive 2.3", info.HiveVersion))
	case info.Version > ownVersion:
		return s.failure(fmt.Errorf("a newer hs2d upgraded it to version %d; this one knows version %d", info.Version, ownVersion))
	case info.Version < ownVersion:
		return s.createSchema(ctx)
	}
	return nil
}

func (s *Store) createSchema(ctx context.Context) error {
	statements := strings.Split(hiveSchema+ownSchema, ";\n")
	return s.createTables(ctx, s, statements[:len(statements)-1])
}

func (tx *Tx) recordVersions() error {
	if len(tx.ints("SELECT VER_ID FROM VERSION")) == 0 {
		tx.exec("INSERT INTO VERSION (VER_ID, SCHEMA_VERSION, VERSION_COMMENT) VALUES (1, ?, 'Created by hs2d')", hiveVersion)
	}
	tx.exec("REPLACE INTO HS2D_VERSION (VERSION) VALUES (?)", ownVersion)
	return tx.err
}
