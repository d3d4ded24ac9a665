package write

import (
	"sync/atomic"

	"hs2d/data/vector"
	"hs2d/runtime/exec"
)

// tally is the output whose rows are only counted.
type tally struct{ rows atomic.Int64 }

func (t *tally) Part(int) (exec.PartWriter, error) { return t, nil }

func (t *tally) Write(rows *vector.Batch) error {
	t.rows.Add(int64(rows.Len))
	return nil
}

func (t *tally) Close() error { return nil }

func (t *tally) finish() ([]*folder, error) { return nil, nil }

func (t *tally) release() {}
