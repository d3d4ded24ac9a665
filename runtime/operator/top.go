package operator

import (
	"hs2d/data/order"
	"hs2d/data/vector"
	"hs2d/runtime/task"
)

// topRows lets only the first rows of each morsel, in the sorter's order, through to it.
// Once it has seen enough, most rows are turned away by one comparison with the last.
type topRows struct {
	sorter *Sorter
	wanted int
	rows   *vector.Batch
	next   task.Consumer

	// last has the keys of a row with enough others before it, or no columns yet.
	last       order.Keys
	lastPrefix uint64
	prefixes   []uint64
	selected   []int32
}

func newTopRows(t *task.Task, s *Sorter) *topRows {
	top := &topRows{sorter: s, wanted: int(s.limit.Offset + s.limit.Count), rows: vector.NewBatch(s.store.Types())}
	t.AfterMorsel(top.flush)
	return top
}

func (t *topRows) push(in *vector.Batch) error {
	if t.last.Columns == nil {
		t.rows.Append(in)
	} else {
		keys := t.sorter.keysOf(in)
		t.prefixes, t.selected = keys.Prefixes(t.prefixes, in.Len), t.selected[:0]
		for row, prefix := range t.prefixes {
			// A task's morsels ascend, so a row that ties with the last comes after it.
			if prefix < t.lastPrefix || prefix == t.lastPrefix && keys.Compare(row, t.last, 0) < 0 {
				t.selected = append(t.selected, int32(row))
			}
		}
		t.rows.AppendRows(in, t.selected)
	}
	const leastSurplus = 256
	if t.rows.Len >= 2*t.wanted+leastSurplus {
		t.trim()
	}
	return nil
}

func (t *topRows) trim() {
	if t.rows.Len <= t.wanted {
		return
	}
	kept := vector.NewBatch(t.rows.Types())
	kept.AppendRows(t.rows, t.sorter.keysOf(t.rows).Sort(t.rows.Len)[:t.wanted])
	t.rows = kept
	if t.wanted > 0 && len(t.sorter.keys) > 0 {
		t.last = t.sorter.keysOf(kept.Slice(t.wanted-1, t.wanted).Clone())
		t.lastPrefix = t.last.Prefixes(nil, 1)[0]
	}
}

func (t *topRows) flush() error {
	if t.trim(); t.rows.Len == 0 {
		return nil
	}
	defer t.rows.Reset(0)
	return t.next(t.rows)
}
