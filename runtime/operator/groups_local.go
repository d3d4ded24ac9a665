package operator

import (
	"hs2d/data/vector"
	"hs2d/runtime/memory"
	"hs2d/runtime/spill"
)

const (
	// maxLocalGroups keeps a task's table within the processor's cache.
	maxLocalGroups = 256 << 10
	// A table that has found next to no repeats when it has firstTrial groups, or later when
	// it is full, is not searched for the next unsearchedRows. Those leave in smaller chunks.
	firstTrial      = 32 << 10
	unsearchedRows  = 1 << 20
	unsearchedChunk = 64 << 10
)

// localGroups is one task's table, which it empties into hash partitions.
type localGroups struct {
	*groups
	store    *spill.Store
	held     *memory.Reservation
	position spill.Position

	rows  int // since the table was last emptied
	trial int // the number of groups at which to look at how many rows they took
	// unsearched is how many more rows get a group of their own, and leave repeats to the merge.
	unsearched int
}

// number returns the group of each of n rows of keys.
func (l *localGroups) number(keys []*vector.Vector, n int) []int32 {
	l.rows += n
	if l.unsearched <= 0 {
		return l.find(keys, n)
	}
	l.ids = vector.Sized(l.ids, n)
	l.table.Append(keys, l.ids)
	l.resize()
	return l.ids
}

// makeRoom empties the table if it is full, takes too much memory or does no good, or if it must.
func (l *localGroups) makeRoom(workingMemory int64, must bool) error {
	groups := l.table.Len()
	full := groups >= maxLocalGroups || l.unsearched > 0 && groups >= unsearchedChunk
	futile := false
	if l.unsearched <= 0 && groups >= l.trial {
		futile, l.trial = l.rows-groups < groups/32 || full && l.rows-groups < groups/4, maxLocalGroups
	}
	heavy := l.held.Size() > workingMemory
	if !full && !futile && !heavy && !must {
		return nil
	}
	if l.unsearched -= l.rows; futile {
		l.unsearched = unsearchedRows
	}
	err := l.flush()
	if heavy {
		l.groups = newGroups(l.node) // a reset would keep the memory that it was flushed for
	} else {
		l.table.Reset()
		l.resize()
	}
	l.rows = 0
	return err
}

// flush adds the groups to the store. No more may be added before a reset.
func (l *localGroups) flush() error {
	if l.table.Len() == 0 {
		return nil
	}
	partitionOf := make([]int32, l.table.Len())
	partitionsOf(l.table.Hashes(), partitionOf)
	ids, starts := spill.Group(partitionOf, hashPartitions)
	l.held.Release()
	l.position.Index++
	return l.store.Add(l.position, l.states(ids), starts)
}
