package metastore

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Tx is a transaction. It is for one goroutine.
//
// After a statement has failed, the following ones do nothing and every method
// returns that first error, so a series of statements is checked once, at its end.
type Tx struct {
	store          *Store
	sql            *sql.Tx
	ctx, driverCtx context.Context
	readOnly       bool
	generation     *int64 // of an embedded metastore, once it has been read
	err            error
}

func (tx *Tx) fail(err error) {
	if err != nil && tx.err == nil {
		tx.err = tx.store.failure(err)
	}
}

func (tx *Tx) ready() bool {
	if tx.err == nil {
		tx.err = tx.ctx.Err()
	}
	return tx.err == nil
}

// exec runs a statement and returns how many rows it matched.
func (tx *Tx) exec(statement string, args ...any) int64 {
	if !tx.ready() {
		return 0
	}
	tx.store.statements.Add(1)
	result, err := tx.sql.ExecContext(tx.driverCtx, statement, args...)
	if err != nil {
		tx.fail(err)
		return 0
	}
	count, err := result.RowsAffected()
	tx.fail(err)
	return count
}

// scan runs a query, and calls each after it has read a row into the pointers.
func (tx *Tx) scan(query string, args, into []any, each func()) {
	if !tx.ready() {
		return
	}
	tx.store.statements.Add(1)
	rows, err := tx.sql.QueryContext(tx.driverCtx, query, args...)
	if err != nil {
		tx.fail(err)
		return
	}
	for tx.err == nil && rows.Next() {
		if tx.fail(rows.Scan(into...)); tx.err == nil {
			each()
		}
	}
	tx.fail(rows.Err())
	tx.fail(rows.Close())
}

func column[T any](tx *Tx, query string, args []any) (values []T) {
	var value T
	tx.scan(query, args, []any{&value}, func() { values = append(values, value) })
	return values
}

func (tx *Tx) ints(query string, args ...any) []int64 { return column[int64](tx, query, args) }

// names runs a query of one text column and sorts the result by its bytes,
// whatever the database's collation.
func (tx *Tx) names(query string, args ...any) []string {
	names := column[string](tx, query, args)
	slices.Sort(names)
	return names
}

// orZero scans a column into a value that NULL sets to zero.
func orZero[T any](target *T) sql.Scanner { return zeroScanner[T]{target} }

type zeroScanner[T any] struct{ target *T }

func (z zeroScanner[T]) Scan(source any) error {
	var value sql.Null[T]
	err := value.Scan(source)
	*z.target = value.V
	return err
}

// orNull stores the zero value as NULL.
func orNull[T comparable](value T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: value, Valid: value != zero}
}

const (
	idsPerStatement   = 2000
	rowsPerStatement  = 200
	namesPerStatement = 1000
)

// idList returns "(1,2,3)". With no ids, it matches no row.
func idList(ids []int64) string {
	if len(ids) == 0 {
		return "(NULL)"
	}
	list := []byte{'('}
	for _, id := range ids {
		list = append(strconv.AppendInt(list, id, 10), ',')
	}
	list[len(list)-1] = ')'
	return string(list)
}

// placeholders returns "(?,?,?)".
func placeholders(n int) string { return "(" + strings.Repeat("?,", n-1) + "?)" }

func arguments[T any](values []T) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	return args
}

// deleteAll deletes from each table, in order, the rows whose column has one of the ids.
func (tx *Tx) deleteAll(column string, ids []int64, tables ...string) {
	for chunk := range slices.Chunk(ids, idsPerStatement) {
		for _, table := range tables {
			tx.exec("DELETE FROM " + table + " WHERE " + column + " IN " + idList(chunk))
		}
	}
}

// selectAll completes a query that ends in IN with the ids, and returns its one column.
func (tx *Tx) selectAll(query string, ids []int64) (found []int64) {
	for chunk := range slices.Chunk(ids, idsPerStatement) {
		found = append(found, tx.ints(query+" "+idList(chunk))...)
	}
	return found
}

// relation is a table that rows are inserted into. Parents come before children.
type relation int

const (
	dbs relation = iota
	databaseParams
	cds
	columnsV2
	serdes
	serdeParams
	sds
	bucketingCols
	sortCols
	skewedColNames
	skewedLists
	skewedListValues
	skewedValues
	tbls
	tableParams
	partitionKeys
	keyConstraints
	partitions
	partitionKeyVals
	partitionParams
	funcs
	funcResources
	moves
	relationCount
)

// relations gives each one's columns, and for those that are updated in place, the
// key first and then the columns that an update changes.
var relations = [relationCount]struct {
	table, columns string
	updated        int
}{
	dbs:            {"DBS", `DB_ID, "DESC", DB_LOCATION_URI, OWNER_NAME, OWNER_TYPE, NAME`, 4},
	databaseParams: {"DATABASE_PARAMS", "DB_ID, PARAM_KEY, PARAM_VALUE", 0},
	cds:            {"CDS", "CD_ID", 0},
	columnsV2:      {"COLUMNS_V2", "CD_ID, INTEGER_IDX, COLUMN_NAME, TYPE_NAME, COMMENT", 0},
	serdes:         {"SERDES", "SERDE_ID, SLIB", 1},
	serdeParams:    {"SERDE_PARAMS", "SERDE_ID, PARAM_KEY, PARAM_VALUE", 0},
	sds: {"SDS", "SD_ID, CD_ID, LOCATION, INPUT_FORMAT, OUTPUT_FORMAT, NUM_BUCKETS, " +
		"IS_STOREDASSUBDIRECTORIES, SERDE_ID, IS_COMPRESSED", 7},
	bucketingCols:    {"BUCKETING_COLS", "SD_ID, INTEGER_IDX, BUCKET_COL_NAME", 0},
	sortCols:         {"SORT_COLS", `SD_ID, INTEGER_IDX, COLUMN_NAME, "ORDER"`, 0},
	skewedColNames:   {"SKEWED_COL_NAMES", "SD_ID, INTEGER_IDX, SKEWED_COL_NAME", 0},
	skewedLists:      {"SKEWED_STRING_LIST", "STRING_LIST_ID", 0},
	skewedListValues: {"SKEWED_STRING_LIST_VALUES", "STRING_LIST_ID, INTEGER_IDX, STRING_LIST_VALUE", 0},
	skewedValues:     {"SKEWED_VALUES", "SD_ID_OID, INTEGER_IDX, STRING_LIST_ID_EID", 0},
	tbls: {"TBLS", "TBL_ID, DB_ID, TBL_NAME, TBL_TYPE, OWNER, VIEW_ORIGINAL_TEXT, VIEW_EXPANDED_TEXT, " +
		"SD_ID, CREATE_TIME, LAST_ACCESS_TIME, RETENTION, IS_REWRITE_ENABLED", 7},
	tableParams:   {"TABLE_PARAMS", "TBL_ID, PARAM_KEY, PARAM_VALUE", 0},
	partitionKeys: {"PARTITION_KEYS", "TBL_ID, INTEGER_IDX, PKEY_NAME, PKEY_TYPE, PKEY_COMMENT", 0},
	keyConstraints: {"KEY_CONSTRAINTS", "CONSTRAINT_NAME, POSITION, CONSTRAINT_TYPE, ENABLE_VALIDATE_RELY, " +
		"PARENT_TBL_ID, PARENT_CD_ID, PARENT_INTEGER_IDX, CHILD_TBL_ID, CHILD_CD_ID, CHILD_INTEGER_IDX, " +
		"UPDATE_RULE, DELETE_RULE", 0},
	partitions:       {"PARTITIONS", "PART_ID, PART_NAME, SD_ID, TBL_ID, CREATE_TIME, LAST_ACCESS_TIME", 2},
	partitionKeyVals: {"PARTITION_KEY_VALS", "PART_ID, INTEGER_IDX, PART_KEY_VAL", 0},
	partitionParams:  {"PARTITION_PARAMS", "PART_ID, PARAM_KEY, PARAM_VALUE", 0},
	funcs:            {"FUNCS", "FUNC_ID, DB_ID, FUNC_NAME, CLASS_NAME, OWNER_NAME, CREATE_TIME, OWNER_TYPE, FUNC_TYPE", 0},
	funcResources:    {"FUNC_RU", "FUNC_ID, INTEGER_IDX, RESOURCE_TYPE, RESOURCE_URI", 0},
	moves:            {"HS2D_MOVES", "COMMIT_ID, INTEGER_IDX, KIND, SOURCE, TARGET", 0},
}

// batch gathers rows, to write many with each statement.
type batch [relationCount][]any

func (b *batch) add(r relation, row ...any) { b[r] = append(b[r], row...) }

func (b *batch) addProperties(r relation, id int64, properties map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		b.add(r, id, key, properties[key])
	}
}

func (b *batch) addList(r relation, id int64, list []string) {
	for i, item := range list {
		b.add(r, id, i, item)
	}
}

// write inserts a batch's rows. With replace, a row whose key exists is updated.
func (tx *Tx) write(b *batch, replace bool) {
	for r, values := range b {
		columns := strings.Split(relations[r].columns, ", ")
		head := "INSERT INTO " + relations[r].table + " (" + relations[r].columns + ") VALUES "
		tail := ""
		if updated := relations[r].updated; replace && updated > 0 {
			assignments := slices.Clone(columns[1 : 1+updated])
			for i, name := range assignments {
				assignments[i] = name + " = " + tx.store.inserted(name)
			}
			tail = tx.store.onDuplicate + strings.Join(assignments, ", ")
		}
		row := placeholders(len(columns))
		for chunk := range slices.Chunk(values, rowsPerStatement*len(columns)) {
			tx.exec(head+strings.Repeat(row+",", len(chunk)/len(columns)-1)+row+tail, chunk...)
		}
	}
}
