package metastore

import "sync"

// sequence is a row of SEQUENCE_TABLE, and the column that its ids go into.
type sequence struct{ class, table, column string }

var (
	databaseIDs   = sequence{"MDatabase", "DBS", "DB_ID"}
	tableIDs      = sequence{"MTable", "TBLS", "TBL_ID"}
	storageIDs    = sequence{"MStorageDescriptor", "SDS", "SD_ID"}
	serDeIDs      = sequence{"MSerDeInfo", "SERDES", "SERDE_ID"}
	columnListIDs = sequence{"MColumnDescriptor", "CDS", "CD_ID"}
	partitionIDs  = sequence{"MPartition", "PARTITIONS", "PART_ID"}
	functionIDs   = sequence{"MFunction", "FUNCS", "FUNC_ID"}
	stringListIDs = sequence{"MStringList", "SKEWED_STRING_LIST", "STRING_LIST_ID"}

	roleIDs          = sequence{"MRole", "ROLES", "ROLE_ID"}
	membershipIDs    = sequence{"MRoleMap", "ROLE_MAP", "ROLE_GRANT_ID"}
	databaseGrantIDs = sequence{"MDBPrivilege", "DB_PRIVS", "DB_GRANT_ID"}
	tableGrantIDs    = sequence{"MTablePrivilege", "TBL_PRIVS", "TBL_GRANT_ID"}
)

const idBlockSize = 50

// idBlocks holds the ids that this process has reserved and not used yet.
type idBlocks struct {
	sync.Mutex
	next, end map[sequence]int64
}

// newIDs returns the first of n consecutive unused ids.
//
// On a shared database they are reserved in a short transaction of their own, as
// Hive does it, so that the sequence is not locked for the length of a commit.
func (tx *Tx) newIDs(q sequence, n int) int64 {
	s, count := tx.store, int64(n)
	if n == 0 || !tx.ready() {
		return 0
	}
	if s.singleWriter {
		return tx.reserve(q, count)
	}
	s.ids.Lock()
	defer s.ids.Unlock()
	if s.ids.next == nil {
		s.ids.next, s.ids.end = map[sequence]int64{}, map[sequence]int64{}
	}
	first := s.ids.next[q]
	if first+count > s.ids.end[q] {
		tx.err = s.update(tx.ctx, func(own *Tx) error {
			first = own.reserve(q, count+idBlockSize)
			return own.err
		})
		if tx.err != nil {
			return 0
		}
		s.ids.end[q] = first + count + idBlockSize
	}
	s.ids.next[q] = first + count
	return first
}

func (tx *Tx) reserve(q sequence, count int64) int64 {
	name := "org.apache.hadoop.hive.metastore.model." + q.class
	if tx.exec("UPDATE SEQUENCE_TABLE SET NEXT_VAL = NEXT_VAL + ? WHERE SEQUENCE_NAME = ?", count, name) == 0 {
		// The row is missing, unless another process is adding it just now.
		for _, highest := range tx.ints("SELECT COALESCE(MAX(" + q.column + "), 0) FROM " + q.table) {
			tx.exec("INSERT INTO SEQUENCE_TABLE (SEQUENCE_NAME, NEXT_VAL) VALUES (?, ?)"+
				tx.store.onDuplicate+"NEXT_VAL = NEXT_VAL + ?", name, highest+1+count, count)
		}
	}
	return first(tx.ints("SELECT NEXT_VAL FROM SEQUENCE_TABLE WHERE SEQUENCE_NAME = ?", name)) - count
}

// first returns the first value, or zero if there is none.
func first[T any](values []T) (value T) {
	if len(values) > 0 {
		value = values[0]
	}
	return value
}
