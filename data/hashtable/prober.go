package hashtable

import "hs2d/data/vector"

// Prober looks keys up in a table that no longer changes. Each goroutine needs its own.
type Prober struct {
	table    *Table
	encoders []encoder
	words    []*vector.Vector
	keys     []uint64
}

// NewProber returns a prober of the table.
func (t *Table) NewProber() *Prober {
	p := &Prober{}
	p.attach(t, false)
	return p
}

func (p *Prober) attach(t *Table, adding bool) {
	p.table = t
	p.encoders = vector.Sized(p.encoders, len(t.columns))
	p.words = vector.Sized(p.words, len(t.columns))
	for c := range p.encoders {
		e := &p.encoders[c]
		e.column, e.adding, e.dict = &t.columns[c], adding, nil
	}
}

func (p *Prober) encode(keys []*vector.Vector) {
	for c, v := range keys {
		p.words[c] = p.encoders[c].encode(v)
	}
}

// Find sets ids[i] to the number of the key in row i, or to Missing.
func (p *Prober) Find(keys []*vector.Vector, ids []int32) {
	t := p.table
	p.encode(keys)
	t.fingerprint(&p.keys, p.words, len(ids))
	if len(t.direct) > 0 {
		for row, key := range p.keys {
			ids[row] = Missing
			if key != unpackable {
				ids[row] = t.direct[key] - 1
			}
		}
		return
	}
	slots, mask, shift, exact := t.slots, uint64(len(t.slots)-1), t.shift&63, t.bits <= maxPackedBits
	for row, key := range p.keys {
		for i := mix(key) >> shift; ; i = (i + 1) & mask {
			if s := slots[i]; s.next == 0 || s.key == key && (exact || t.holds(int(s.next-1), p.words, row)) {
				ids[row] = s.next - 1
				break
			}
		}
	}
}
