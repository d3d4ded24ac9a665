package statistics

import (
	"context"
	"math/rand/v2"
	"slices"

	"hs2d/storage/format"
)

const (
	// sampleRows is the size that samples aim at.
	sampleRows = 4096
	// wholeRows is the size up to which a table is read whole. Of a larger one, blockRows
	// are read from each chosen split.
	wholeRows = 128 << 10
	blockRows = 32 << 10
	// maxProfileBytes ends the reading of a column with very long values.
	maxProfileBytes = 16 << 20
	windowRows      = 2048
)

// A block is the first rows of a split.
type block struct {
	inspected
	split, rows int
}

func (t *Table) blocks() []block {
	var all []block
	for _, f := range t.files {
		for i, split := range f.layout.Splits() {
			all = append(all, block{f, i, int(split.Rows)})
		}
	}
	if t.Rows <= wholeRows {
		return all
	}
	chosen := spread(all, maxInspected)
	for i := range chosen {
		chosen[i].rows = min(chosen[i].rows, max(blockRows, wholeRows/len(chosen)))
	}
	return chosen
}

// sample describes data columns by reading them. It returns nil if that fails.
func (t *Table) sample(ctx context.Context, positions []int) []*Column {
	if len(positions) == 0 || t.opener == nil {
		return nil
	}
	blocks, expected := t.blocks(), 0
	for _, b := range blocks {
		expected += b.rows
	}
	s := &sampler{positions: positions, random: rand.New(rand.NewPCG(1, 2)), stride: max(1, (expected+sampleRows-1)/sampleRows)}
	for _, position := range positions {
		s.profiles = append(s.profiles, newProfile(t.scan.Table.Storage.Columns[position].Type))
	}
	for _, b := range blocks {
		if s.read(ctx, t.opener, b) != nil {
			return nil
		}
	}
	if s.seen == 0 {
		return nil
	}
	columns := make([]*Column, len(positions))
	for i, p := range s.profiles {
		columns[i] = p.column(t.Rows)
	}
	return columns
}

// sampler takes one row at random from each stride of rows. A fixed step would fall in
// with columns that repeat. The seed is fixed, so every column gets the same rows.
type sampler struct {
	positions []int
	profiles  []*profile
	random    *rand.Rand
	stride    int
	seen      int // rows so far
	taken     int
	next      int // the row to take
}

func (s *sampler) read(ctx context.Context, opener format.Opener, b block) error {
	in, err := opener.Open(ctx, b.file)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	reader, err := b.layout.Read(in, b.split, format.ReadOptions{Columns: slices.Sorted(slices.Values(s.positions)), BatchSize: windowRows})
	if err != nil {
		return err
	}
	defer reader.Close()
	for end := s.seen + b.rows; s.seen < end && ctx.Err() == nil; {
		n, err := reader.Next()
		if n == 0 || err != nil {
			return err
		}
		rows := s.choose(n)
		for i, p := range s.profiles {
			if p.size() > maxProfileBytes {
				continue
			}
			values, err := reader.Column(s.positions[i], nil)
			if err != nil {
				return err
			}
			p.add(values, rows)
		}
	}
	return ctx.Err()
}

// choose returns the rows to take from the next n.
func (s *sampler) choose(n int) []int32 {
	var rows []int32
	for s.next < s.seen+n && s.taken < 2*sampleRows {
		rows = append(rows, int32(s.next-s.seen))
		s.taken++
		s.next = s.taken*s.stride + s.random.IntN(s.stride)
	}
	s.seen += n
	return rows
}
