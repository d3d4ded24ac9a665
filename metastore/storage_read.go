package metastore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/types"
)

// storageRef holds the ids under which one table's or partition's storage is kept.
type storageRef struct{ sd, serDe, columns int64 }

const (
	storageColumns = `s.SD_ID, s.SERDE_ID, s.CD_ID, s.LOCATION, s.INPUT_FORMAT, s.OUTPUT_FORMAT,
		s.NUM_BUCKETS, s.IS_STOREDASSUBDIRECTORIES + 0, e.SLIB`
	// storageJoin follows a table or partition that is called o.
	storageJoin = " LEFT JOIN SDS s ON s.SD_ID = o.SD_ID LEFT JOIN SERDES e ON e.SERDE_ID = s.SERDE_ID "
)

// storageTargets returns where to scan storageColumns.
func storageTargets(ref *storageRef, s *catalog.Storage) []any {
	return []any{orZero(&ref.sd), orZero(&ref.serDe), orZero(&ref.columns), orZero(&s.Location), orZero(&s.InputFormat),
		orZero(&s.OutputFormat), orZero(&s.Buckets), orZero(&s.Skew.AsDirectories), orZero(&s.SerDe)}
}

// detail is a row of any of the tables that list things about an object.
type detail struct {
	index, number        int
	name, value, comment string
}

// detailQuery selects the owner's id and then the fields of a detail. It ends where
// a list of owners follows.
type detailQuery string

const (
	columnDetails detailQuery = "CD_ID, INTEGER_IDX, 0, COLUMN_NAME, TYPE_NAME, COMMENT FROM COLUMNS_V2 WHERE CD_ID"
	serDeDetails  detailQuery = "SERDE_ID, 0, 0, PARAM_KEY, PARAM_VALUE, NULL FROM SERDE_PARAMS WHERE SERDE_ID"
	bucketDetails detailQuery = "SD_ID, INTEGER_IDX, 0, BUCKET_COL_NAME, NULL, NULL FROM BUCKETING_COLS WHERE SD_ID"
	sortDetails   detailQuery = `SD_ID, INTEGER_IDX, "ORDER", COLUMN_NAME, NULL, NULL FROM SORT_COLS WHERE SD_ID`
	skewDetails   detailQuery = "SD_ID, INTEGER_IDX, 0, SKEWED_COL_NAME, NULL, NULL FROM SKEWED_COL_NAMES WHERE SD_ID"
	skewValues    detailQuery = `v.SD_ID_OID, v.INTEGER_IDX, l.INTEGER_IDX, l.STRING_LIST_VALUE, NULL, NULL FROM SKEWED_VALUES v
		JOIN SKEWED_STRING_LIST_VALUES l ON l.STRING_LIST_ID = v.STRING_LIST_ID_EID WHERE v.SD_ID_OID`
	tableDetails     detailQuery = "TBL_ID, 0, 0, PARAM_KEY, PARAM_VALUE, NULL FROM TABLE_PARAMS WHERE TBL_ID"
	keyDetails       detailQuery = "TBL_ID, INTEGER_IDX, 0, PKEY_NAME, PKEY_TYPE, PKEY_COMMENT FROM PARTITION_KEYS WHERE TBL_ID"
	partitionDetails detailQuery = "PART_ID, 0, 0, PARAM_KEY, PARAM_VALUE, NULL FROM PARTITION_PARAMS WHERE PART_ID"
)

type detailKey struct {
	query detailQuery
	owner int64
}

// details holds what one statement read about many objects, each list in order.
type details struct {
	tx    *Tx
	rows  map[detailKey][]detail
	lists map[int64][]catalog.Column
}

// readDetails reads, in one statement, all about some storage and whatever else is wanted.
func (tx *Tx) readDetails(refs []storageRef, wanted map[detailQuery][]int64) *details {
	for _, ref := range refs {
		for _, query := range []detailQuery{bucketDetails, sortDetails, skewDetails, skewValues} {
			wanted[query] = append(wanted[query], ref.sd)
		}
		wanted[serDeDetails] = append(wanted[serDeDetails], ref.serDe)
		if !slices.Contains(wanted[columnDetails], ref.columns) {
			wanted[columnDetails] = append(wanted[columnDetails], ref.columns)
		}
	}
	queries := slices.Sorted(maps.Keys(wanted))
	branches := make([]string, len(queries))
	for i, query := range queries {
		branches[i] = fmt.Sprintf("SELECT %d, %s IN %s", i, query, idList(wanted[query]))
	}
	var (
		branch int
		owner  int64
		row    detail
	)
	d := &details{tx: tx, rows: map[detailKey][]detail{}, lists: map[int64][]catalog.Column{}}
	tx.scan(strings.Join(branches, " UNION ALL "), nil,
		[]any{&branch, &owner, &row.index, &row.number, orZero(&row.name), orZero(&row.value), orZero(&row.comment)},
		func() {
			key := detailKey{queries[branch], owner}
			d.rows[key] = append(d.rows[key], row)
		})
	for _, rows := range d.rows {
		slices.SortFunc(rows, func(a, b detail) int { return cmp.Or(a.index-b.index, a.number-b.number) })
	}
	return d
}

func (d *details) of(query detailQuery, owner int64) []detail { return d.rows[detailKey{query, owner}] }

func (d *details) properties(query detailQuery, owner int64) map[string]string {
	properties := map[string]string{}
	for _, row := range d.of(query, owner) {
		properties[row.name] = row.value
	}
	return properties
}

func (d *details) names(query detailQuery, owner int64) (names []string) {
	for _, row := range d.of(query, owner) {
		names = append(names, row.name)
	}
	return names
}

func (d *details) columns(query detailQuery, owner int64) (columns []catalog.Column) {
	for _, row := range d.of(query, owner) {
		t, err := types.Parse(row.value)
		if err != nil {
			d.tx.fail(fmt.Errorf("column %s: %w", row.name, err))
		}
		columns = append(columns, catalog.Column{Name: row.name, Type: t, Comment: row.comment})
	}
	return columns
}

// complete fills in the lists of a storage. Partitions share one slice of columns.
func (d *details) complete(s *catalog.Storage, ref storageRef) {
	if d.lists[ref.columns] == nil {
		d.lists[ref.columns] = slices.Clip(d.columns(columnDetails, ref.columns))
	}
	s.Columns = d.lists[ref.columns]
	s.SerDeProperties = d.properties(serDeDetails, ref.serDe)
	s.BucketColumns = d.names(bucketDetails, ref.sd)
	for _, row := range d.of(sortDetails, ref.sd) {
		s.SortColumns = append(s.SortColumns, catalog.SortColumn{Name: row.name, Descending: row.number == 0})
	}
	s.Skew.Columns = d.names(skewDetails, ref.sd)
	if width := len(s.Skew.Columns); width > 0 {
		s.Skew.Values = slices.Collect(slices.Chunk(d.names(skewValues, ref.sd), width))
	}
}
