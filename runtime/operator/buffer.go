package operator

import (
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/runtime/spill"
	"hs2d/runtime/task"
)

// Buffer keeps rows, in order, for any number of later readers.
type Buffer struct {
	columns []*plan.Column
	store   *spill.Store
}

// NewBuffer returns a sink for rows with the given columns.
func NewBuffer(q *task.Query, columns []*plan.Column) *Buffer {
	return &Buffer{columns: columns, store: q.Space.NewStore(plan.TypesOf(columns))}
}

// NewConsumer implements Sink.
func (b *Buffer) NewConsumer(t *task.Task) task.Consumer { return newCollector(t, b.store).push }

// Finish implements Sink.
func (*Buffer) Finish(*task.Task) error { return nil }

// Close implements Sink.
func (b *Buffer) Close() { b.store.Close() }

// Source implements Result. Small chunks share a morsel.
func (b *Buffer) Source(columns []*plan.Column) task.Source {
	var (
		morsels [][]*spill.Chunk
		sizes   []int64
		rows    = morselRows
	)
	for _, chunk := range b.store.Chunks() {
		if rows >= morselRows {
			morsels, sizes, rows = append(morsels, nil), append(sizes, 0), 0
		}
		last := len(sizes) - 1
		morsels[last], sizes[last], rows = append(morsels[last], chunk), sizes[last]+chunk.Bytes, rows+chunk.Rows()
	}
	positions := plan.Positions(b.columns, columns)
	return source{sizes, func(t *task.Task, next task.Consumer) func(int) error {
		return func(morsel int) error {
			return eachPart(t, morsels[morsel], 0, func(rows *vector.Batch) error { return t.Emit(pick(rows, positions), next) })
		}
	}}
}
