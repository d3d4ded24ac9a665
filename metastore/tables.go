package metastore

import (
	"maps"
	"slices"
	"strings"

	"hs2d/data/catalog"
)

const (
	// Hive would take a table with its own flag for one in base and delta folders.
	hiveTransactional = "transactional"
	ownTransactional  = "hs2d.transactional"
)

// Tables lists the tables and views of a database, sorted by name.
func (tx *Tx) Tables(database string) ([]catalog.TableSummary, error) {
	var all []catalog.TableSummary
	var t catalog.TableSummary
	tx.scan(`SELECT t.TBL_NAME, t.TBL_TYPE, p.PARAM_VALUE FROM TBLS t JOIN DBS d ON d.DB_ID = t.DB_ID
		LEFT JOIN TABLE_PARAMS p ON p.TBL_ID = t.TBL_ID AND p.PARAM_KEY = 'comment' WHERE d.NAME = ?`, []any{database},
		[]any{&t.Name, &t.Type, orZero(&t.Comment)}, func() { all = append(all, t) })
	slices.SortFunc(all, func(a, b catalog.TableSummary) int { return strings.Compare(a.Name, b.Name) })
	return all, tx.err
}

// Table returns a table or view, or nil if there is none of that name.
func (tx *Tx) Table(database, name string) (*catalog.Table, error) {
	t := remembered(tx, "table\x00"+database+"\x00"+name, func() (*catalog.Table, int) { return tx.readTable(database, name), 1 })
	if t == nil || tx.err != nil {
		return nil, tx.err
	}
	return t.Clone(), nil
}

func (tx *Tx) readTable(database, name string) *catalog.Table {
	var ref storageRef
	var keys int
	t := &catalog.Table{Database: database, Name: name}
	tx.scan(`SELECT o.TBL_ID, o.TBL_TYPE, o.OWNER, o.CREATE_TIME, o.VIEW_ORIGINAL_TEXT, o.VIEW_EXPANDED_TEXT,
		(SELECT COUNT(*) FROM KEY_CONSTRAINTS k WHERE k.PARENT_TBL_ID = o.TBL_ID OR k.CHILD_TBL_ID = o.TBL_ID), `+
		storageColumns+" FROM TBLS o JOIN DBS d ON d.DB_ID = o.DB_ID"+storageJoin+"WHERE d.NAME = ? AND o.TBL_NAME = ?",
		[]any{database, name},
		append([]any{&t.ID, &t.Type, orZero(&t.Owner), &t.CreateTime, orZero(&t.ViewText), orZero(&t.ExpandedViewText), &keys},
			storageTargets(&ref, &t.Storage)...), func() {})
	if t.ID == 0 {
		return nil
	}
	d := tx.readDetails([]storageRef{ref}, map[detailQuery][]int64{tableDetails: {t.ID}, keyDetails: {t.ID}})
	d.complete(&t.Storage, ref)
	t.PartitionKeys = d.columns(keyDetails, t.ID)
	t.Properties = d.properties(tableDetails, t.ID)
	t.HiveACID = t.IsSet(hiveTransactional)
	renameProperty(t.Properties, ownTransactional, hiveTransactional)
	if keys > 0 {
		t.Constraints = tx.readKeys(t.ID)
	}
	tx.unpackConstraints(t)
	return t
}

func renameProperty(properties map[string]string, from, to string) {
	if value, ok := properties[from]; ok {
		delete(properties, from)
		properties[to] = value
	}
}

// storedProperties returns a table's properties as TABLE_PARAMS has them.
func (tx *Tx) storedProperties(t *catalog.Table) map[string]string {
	properties := map[string]string{}
	maps.Copy(properties, t.Properties)
	if !t.HiveACID {
		renameProperty(properties, hiveTransactional, ownTransactional)
	}
	tx.packConstraints(t, properties)
	return properties
}

// CreateTable adds a table or view, and sets its ID.
func (tx *Tx) CreateTable(t *catalog.Table) error {
	t.ID = tx.newIDs(tableIDs, 1)
	tx.writeTable(t, storageRef{}, columnLists{}, false)
	tx.writeKeys(t)
	return tx.err
}

// AlterTable makes the table that was read as old into t, which has the same ID.
func (tx *Tx) AlterTable(old, t *catalog.Table) error {
	ids := []int64{t.ID}
	refs := tx.storageRefs("TBLS", "TBL_ID", ids)
	set, lists := setOf(refs), tx.tableColumnList(t.ID)
	tx.clearStorage(set)
	tx.deleteAll("TBL_ID", ids, "TABLE_PARAMS", "PARTITION_KEYS")
	if old.QualifiedName() != t.QualifiedName() || listKey(old.Storage.Columns) != listKey(t.Storage.Columns) {
		// Hive's column statistics repeat these names, and would go stale.
		tx.deleteAll("TBL_ID", ids, "TAB_COL_STATS")
		tx.exec("DELETE FROM PART_COL_STATS WHERE PART_ID IN (SELECT PART_ID FROM PARTITIONS WHERE TBL_ID = ?)", t.ID)
	}
	ref := tx.writeTable(t, refs[t.ID], lists, true)
	tx.rewriteKeys(old, t, ref.columns)
	tx.dropUnusedColumnLists(set)
	return tx.err
}

// SetTableProperties stores a table's properties, and no other change to it.
func (tx *Tx) SetTableProperties(t *catalog.Table) error {
	var b batch
	b.addProperties(tableParams, t.ID, tx.storedProperties(t))
	tx.deleteAll("TBL_ID", []int64{t.ID}, "TABLE_PARAMS")
	tx.write(&b, false)
	return tx.err
}

func (tx *Tx) writeTable(t *catalog.Table, ref storageRef, lists columnLists, replace bool) storageRef {
	var b batch
	refs := []storageRef{ref}
	tx.addStorage(&b, refs, []*catalog.Storage{&t.Storage}, lists)
	b.add(tbls, t.ID, tx.databaseID(t.Database), t.Name, string(t.Type), orNull(t.Owner),
		orNull(t.ViewText), orNull(t.ExpandedViewText), refs[0].sd, t.CreateTime, 0, 0, false)
	b.addProperties(tableParams, t.ID, tx.storedProperties(t))
	b.addColumns(partitionKeys, t.ID, t.PartitionKeys)
	tx.write(&b, replace)
	return refs[0]
}

// DropTable removes a table or view with its partitions, and the foreign keys that
// refer to it.
func (tx *Tx) DropTable(t *catalog.Table) error {
	ids := []int64{t.ID}
	tx.dropPartitions(tx.ints("SELECT PART_ID FROM PARTITIONS WHERE TBL_ID = ?", t.ID))
	set := setOf(tx.storageRefs("TBLS", "TBL_ID", ids))
	tx.exec("DELETE FROM KEY_CONSTRAINTS WHERE PARENT_TBL_ID = ? OR CHILD_TBL_ID = ?", t.ID, t.ID)
	tx.deleteAll("TBL_ID", ids, "TABLE_PARAMS", "PARTITION_KEYS", "TAB_COL_STATS", "TBL_PRIVS", "TBL_COL_PRIVS", "TBLS")
	tx.dropStorage(set)
	return tx.err
}
