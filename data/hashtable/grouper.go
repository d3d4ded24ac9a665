package hashtable

import (
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
)

// Grouper is a Table for keys of which some are expected to depend on the others, as a
// name does on an id. Those are not hashed, but kept once for each key and compared. If
// one ever differs, they become keys like the others, so a wrong guess only costs time.
type Grouper struct {
	table    *Table
	keyTypes []*types.Type
	// order has the position of each of the table's columns, and then of each carried one.
	order []int
	// independent is how many columns are always the table's.
	independent int
	carried     []*vector.Vector
	arranged    []*vector.Vector
}

// maxCarriedDictionary is the size up to which a dictionary is held on to, not copied from.
const maxCarriedDictionary = 8 << 20

// NewGrouper returns an empty table, given the positions of the dependent keys.
func NewGrouper(keyTypes []*types.Type, dependent []int) *Grouper {
	g := &Grouper{keyTypes: keyTypes, independent: len(keyTypes) - len(dependent), arranged: make([]*vector.Vector, len(keyTypes))}
	for position := range keyTypes {
		if !slices.Contains(dependent, position) {
			g.order = append(g.order, position)
		}
	}
	g.order = append(g.order, dependent...)
	g.start(g.independent)
	return g
}

// start makes an empty table of the first columns, and carries the rest.
func (g *Grouper) start(hashed int) {
	arranged := make([]*types.Type, len(g.order))
	for i, position := range g.order {
		arranged[i] = g.keyTypes[position]
	}
	g.table, g.carried = New(arranged[:hashed]), vector.NewBatch(arranged[hashed:]).Columns
}

// arrange splits keys into the table's and the carried ones.
func (g *Grouper) arrange(keys []*vector.Vector) (hashed, carried []*vector.Vector) {
	for i, position := range g.order {
		g.arranged[i] = keys[position]
	}
	return g.arranged[:len(g.table.columns)], g.arranged[len(g.table.columns):]
}

// Insert is Table.Insert. It reports whether there were new keys.
func (g *Grouper) Insert(keys []*vector.Vector, ids []int32) bool {
	before := g.Len()
	hashed, carried := g.arrange(keys)
	fresh := g.table.Insert(hashed, ids)
	for c, v := range carried {
		g.carry(c, v, fresh)
	}
	for c, v := range carried {
		if len(fresh) < len(ids) && !agree(g.carried[c], ids, v) {
			g.hashAll(before)
			return g.Insert(keys, ids)
		}
	}
	return len(fresh) > 0
}

// Append is Table.Append.
func (g *Grouper) Append(keys []*vector.Vector, ids []int32) {
	hashed, carried := g.arrange(keys)
	g.table.Append(hashed, ids)
	for c, v := range carried {
		g.carry(c, v, vector.Sequence(len(ids)))
	}
}

// carry keeps some rows of a dependent column, as codes while they share a dictionary.
func (g *Grouper) carry(c int, v *vector.Vector, rows []int32) {
	kept := g.carried[c]
	if kept.Len == 0 && v.Dict != nil && len(v.Dict.Bytes)+8*v.Dict.Len <= maxCarriedDictionary {
		kept.ResetCoded(v.Dict, 0)
	}
	if len(rows) == 0 {
		return
	}
	if kept.Dict == nil || kept.Dict != v.Dict {
		if kept.Dict != nil {
			g.carried[c] = kept.Clone()
		}
		g.carried[c].AppendRows(v, rows)
		return
	}
	first := kept.Len
	kept.Codes, kept.Nulls = vector.Extended(kept.Codes, len(rows)), vector.Extended(kept.EnsureNulls(), len(rows))
	kept.Len += len(rows)
	for i, row := range rows {
		kept.Codes[first+i], kept.Nulls[first+i] = v.Codes[row], v.IsNull(int(row))
	}
}

// agree reports whether row i of v is row ids[i] of kept, for every i.
func agree(kept *vector.Vector, ids []int32, v *vector.Vector) bool {
	coded := v.Dict != nil && v.Dict == kept.Dict
	for row, id := range ids {
		same := coded && v.Codes[row] == kept.Codes[id] && v.IsNull(row) == kept.IsNull(int(id))
		if !same && vector.Compare(kept, int(id), v, row) != 0 {
			return false
		}
	}
	return true
}

// hashAll gives up carrying. The first n keys stay, with their numbers.
func (g *Grouper) hashAll(n int) {
	keys := g.Keys(vector.Sequence(n))
	g.start(len(g.order))
	hashed, _ := g.arrange(keys)
	g.table.Insert(hashed, make([]int32, n))
}

// Keys is Table.Keys.
func (g *Grouper) Keys(ids []int32) []*vector.Vector {
	arranged := g.table.Keys(ids)
	for _, kept := range g.carried {
		v := vector.New(kept.Type, 0)
		if kept.Dict != nil {
			v.Gather(kept, ids)
		} else {
			v.AppendRows(kept, ids)
		}
		arranged = append(arranged, v)
	}
	keys := make([]*vector.Vector, len(arranged))
	for i, position := range g.order {
		keys[position] = arranged[i]
	}
	return keys
}

// Hashes returns a hash of each key, on which all groupers of the same keys agree.
func (g *Grouper) Hashes() []uint64 { return g.table.hashes(g.independent) }

// Len returns the number of distinct keys.
func (g *Grouper) Len() int { return g.table.Len() }

// Size returns the bytes in use.
func (g *Grouper) Size() int64 { return g.table.Size() + (&vector.Batch{Columns: g.carried}).Size() }

// Reset is Table.Reset.
func (g *Grouper) Reset() {
	g.table.Reset()
	(&vector.Batch{Columns: g.carried}).Reset(0)
}

// Clear is Table.Clear.
func (g *Grouper) Clear() {
	g.table.Clear()
	(&vector.Batch{Columns: g.carried}).Reset(0)
}
