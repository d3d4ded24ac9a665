package metastore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hs2d/data/catalog"
)

// Primary and foreign keys are rows of KEY_CONSTRAINTS, which name a column by its
// list and position; a partition key has no list. Hive 2.3 has no place for the other
// kinds of constraint, so they are JSON in a table property.
const constraintsProperty = "hs2d.constraints"

// The bits of ENABLE_VALIDATE_RELY.
const (
	relyBit = 1 << iota
	validateBit
	enableBit
)

func isKey(c catalog.Constraint) bool {
	return c.Kind == catalog.PrimaryKey || c.Kind == catalog.ForeignKey
}

func (tx *Tx) packConstraints(t *catalog.Table, properties map[string]string) {
	delete(properties, constraintsProperty)
	if others := slices.DeleteFunc(slices.Clone(t.Constraints), isKey); len(others) > 0 {
		text, err := json.Marshal(others)
		tx.fail(err)
		properties[constraintsProperty] = string(text)
	}
}

func (tx *Tx) unpackConstraints(t *catalog.Table) {
	if text, ok := t.Properties[constraintsProperty]; ok {
		var others []catalog.Constraint
		tx.fail(json.Unmarshal([]byte(text), &others))
		t.Constraints = append(t.Constraints, others...)
		delete(t.Properties, constraintsProperty)
	}
}

// keyColumnName is the SQL for the name of the column on one side of a key. It looks
// in the table's current list, since Hive leaves a key with the old one when it alters a table.
func keyColumnName(side string) string {
	return strings.ReplaceAll(`COALESCE(
		(SELECT c.COLUMN_NAME FROM TBLS o JOIN SDS s ON s.SD_ID = o.SD_ID JOIN COLUMNS_V2 c ON c.CD_ID = s.CD_ID
			WHERE k.SIDE_CD_ID IS NOT NULL AND o.TBL_ID = k.SIDE_TBL_ID AND c.INTEGER_IDX = k.SIDE_INTEGER_IDX),
		(SELECT PKEY_NAME FROM PARTITION_KEYS WHERE TBL_ID = k.SIDE_TBL_ID AND INTEGER_IDX = k.SIDE_INTEGER_IDX))`,
		"SIDE", side)
}

const ownKeys = "(CHILD_TBL_ID = ? OR CHILD_TBL_ID IS NULL AND PARENT_TBL_ID = ?)"

func (tx *Tx) readKeys(tableID int64) (keys []catalog.Constraint) {
	var (
		name, database, table, parentColumn, childColumn string
		kind                                             catalog.ConstraintKind
		flags                                            int
	)
	tx.scan("SELECT k.CONSTRAINT_NAME, k.CONSTRAINT_TYPE, k.ENABLE_VALIDATE_RELY, d.NAME, t.TBL_NAME, "+
		keyColumnName("PARENT")+", "+keyColumnName("CHILD")+
		" FROM KEY_CONSTRAINTS k JOIN TBLS t ON t.TBL_ID = k.PARENT_TBL_ID JOIN DBS d ON d.DB_ID = t.DB_ID WHERE "+ownKeys+
		" ORDER BY k.CONSTRAINT_TYPE, k.CONSTRAINT_NAME, k.POSITION", []any{tableID, tableID},
		[]any{&name, &kind, &flags, &database, &table, orZero(&parentColumn), orZero(&childColumn)},
		func() {
			if len(keys) == 0 || keys[len(keys)-1].Name != name {
				keys = append(keys, catalog.Constraint{Name: name, Kind: kind,
					Enable: flags&enableBit != 0, Validate: flags&validateBit != 0, Rely: flags&relyBit != 0})
			}
			key := &keys[len(keys)-1]
			if kind != catalog.ForeignKey {
				key.Columns = append(key.Columns, parentColumn)
				return
			}
			key.ParentDatabase, key.ParentTable = database, table
			key.Columns, key.ParentColumns = append(key.Columns, childColumn), append(key.ParentColumns, parentColumn)
		})
	return keys
}

// keyColumn returns the table, list and position by which a key names a column.
func (tx *Tx) keyColumn(t *catalog.Table, name string) []any {
	if i := catalog.ColumnIndex(t.Storage.Columns, name); i >= 0 {
		return []any{t.ID, tx.storageRefs("TBLS", "TBL_ID", []int64{t.ID})[t.ID].columns, i}
	}
	i := catalog.ColumnIndex(t.PartitionKeys, name)
	if i < 0 {
		tx.fail(fmt.Errorf("a key needs the column %s of %s; drop the constraint first", name, t.QualifiedName()))
	}
	return []any{t.ID, nil, i}
}

func (tx *Tx) writeKeys(t *catalog.Table) {
	var b batch
	for _, key := range t.Constraints {
		if !isKey(key) {
			continue
		}
		if len(tx.ints("SELECT POSITION FROM KEY_CONSTRAINTS WHERE CONSTRAINT_NAME = ?", key.Name)) > 0 {
			tx.fail(fmt.Errorf("constraint name already exists: %s", key.Name))
		}
		parent := t
		if key.Kind == catalog.ForeignKey {
			if parent, _ = tx.Table(key.ParentDatabase, key.ParentTable); parent == nil || len(key.ParentColumns) != len(key.Columns) {
				tx.fail(fmt.Errorf("foreign key %s does not match a table %s.%s", key.Name, key.ParentDatabase, key.ParentTable))
				return
			}
		}
		flags := 0
		for bit, set := range map[int]bool{enableBit: key.Enable, validateBit: key.Validate, relyBit: key.Rely} {
			if set {
				flags |= bit
			}
		}
		for i, name := range key.Columns {
			sides := append(tx.keyColumn(t, name), nil, nil, nil, nil, nil)
			if key.Kind == catalog.ForeignKey {
				sides = slices.Concat(tx.keyColumn(parent, key.ParentColumns[i]), sides[:3], []any{0, 0})
			}
			b.add(keyConstraints, append([]any{key.Name, i + 1, int(key.Kind), flags}, sides...)...)
		}
	}
	tx.write(&b, false)
}

// rewriteKeys stores an altered table's keys, and makes the foreign keys of other
// tables follow its columns: by name, or by position if a column was renamed.
func (tx *Tx) rewriteKeys(old, t *catalog.Table, columnList int64) {
	follow := func(name string) string {
		if i := catalog.ColumnIndex(old.Storage.Columns, name); i >= 0 && catalog.ColumnIndex(t.Storage.Columns, name) < 0 &&
			len(old.Storage.Columns) == len(t.Storage.Columns) {
			return t.Storage.Columns[i].Name
		}
		return name
	}
	tx.exec("DELETE FROM KEY_CONSTRAINTS WHERE "+ownKeys, t.ID, t.ID)

	type reference struct {
		constraint      string
		position, index int
	}
	var r reference
	var references []reference
	tx.scan("SELECT CONSTRAINT_NAME, POSITION, PARENT_INTEGER_IDX FROM KEY_CONSTRAINTS WHERE PARENT_TBL_ID = ? AND PARENT_CD_ID <> ?",
		[]any{t.ID, columnList}, []any{&r.constraint, &r.position, &r.index}, func() { references = append(references, r) })
	for _, r := range references {
		if r.index < len(old.Storage.Columns) {
			tx.exec("UPDATE KEY_CONSTRAINTS SET PARENT_TBL_ID = ?, PARENT_CD_ID = ?, PARENT_INTEGER_IDX = ? WHERE CONSTRAINT_NAME = ? AND POSITION = ?",
				append(tx.keyColumn(t, follow(old.Storage.Columns[r.index].Name)), r.constraint, r.position)...)
		}
	}

	own := t.Clone()
	for i := range own.Constraints {
		key := &own.Constraints[i]
		renamed := [][]string{key.Columns}
		if key.ParentDatabase == old.Database && key.ParentTable == old.Name {
			key.ParentDatabase, key.ParentTable = t.Database, t.Name
			renamed = append(renamed, key.ParentColumns)
		}
		for _, names := range renamed {
			for j, name := range names {
				names[j] = follow(name)
			}
		}
	}
	tx.writeKeys(own)
}
