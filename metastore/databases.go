package metastore

import (
	"fmt"

	"hs2d/data/catalog"
)

// Databases returns the names of all databases, sorted.
func (tx *Tx) Databases() ([]string, error) {
	names := tx.names("SELECT NAME FROM DBS")
	return names, tx.err
}

// Database returns a database, or nil if there is none of that name.
func (tx *Tx) Database(name string) (*catalog.Database, error) {
	var found *catalog.Database
	var key, value string
	d := catalog.Database{Name: name, Properties: map[string]string{}}
	tx.scan(`SELECT d."DESC", d.DB_LOCATION_URI, d.OWNER_NAME, d.OWNER_TYPE, p.PARAM_KEY, p.PARAM_VALUE
		FROM DBS d LEFT JOIN DATABASE_PARAMS p ON p.DB_ID = d.DB_ID WHERE d.NAME = ?`, []any{name},
		[]any{orZero(&d.Comment), &d.Location, orZero(&d.Owner), orZero(&d.OwnerType), orZero(&key), orZero(&value)},
		func() {
			if found = &d; key != "" {
				d.Properties[key] = value
			}
		})
	return found, tx.err
}

// databaseID returns a database's id, and keeps the database from being dropped.
func (tx *Tx) databaseID(name string) int64 {
	ids := tx.ints("SELECT DB_ID FROM DBS WHERE NAME = ?"+tx.store.forShare, name)
	if len(ids) == 0 {
		tx.fail(fmt.Errorf("there is no database %s", name))
	}
	return first(ids)
}

// CreateDatabase adds a database.
func (tx *Tx) CreateDatabase(d *catalog.Database) error {
	tx.writeDatabase(tx.newIDs(databaseIDs, 1), d, false)
	return tx.err
}

// AlterDatabase replaces all of a database but its name.
func (tx *Tx) AlterDatabase(d *catalog.Database) error {
	id := tx.databaseID(d.Name)
	tx.deleteAll("DB_ID", []int64{id}, "DATABASE_PARAMS")
	tx.writeDatabase(id, d, true)
	return tx.err
}

func (tx *Tx) writeDatabase(id int64, d *catalog.Database, replace bool) {
	var b batch
	b.add(dbs, id, orNull(d.Comment), d.Location, orNull(d.Owner), orNull(d.OwnerType), d.Name)
	b.addProperties(databaseParams, id, d.Properties)
	tx.write(&b, replace)
}

// DropDatabase removes a database that has no tables or functions.
func (tx *Tx) DropDatabase(name string) error {
	tx.deleteAll("DB_ID", []int64{tx.databaseID(name)}, "DATABASE_PARAMS", "DB_PRIVS", "DBS")
	return tx.err
}
