package window

import (
	"slices"

	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/plan"
)

// batchRows is how many rows, or groups, go to an accumulator at a time.
const batchRows = 2048

// aggregation feeds chosen rows of a call's arguments to groups of an accumulator.
type aggregation struct {
	call        plan.WindowCall
	args        *vector.Batch
	accumulator function.Accumulator
	check       func() error
	// seen has each pair of a group and arguments, if the call is DISTINCT.
	seen *hashtable.Table

	groups, rows []int32 // waiting to be fed
	gathered     *vector.Batch
	result       *vector.Vector
	// results has the result of each distinct frame so far.
	results *vector.Vector
}

func (p *Partitions) aggregate(call plan.WindowCall, args []*vector.Vector) (*vector.Vector, error) {
	a := &aggregation{
		call: call, args: &vector.Batch{Columns: args, Len: p.rows}, check: p.check,
		accumulator: call.Aggregate.NewAccumulator(),
		result:      vector.New(call.Aggregate.Result, 0), results: vector.New(call.Aggregate.Result, 0),
	}
	a.gathered = vector.NewBatch(a.args.Types())
	if call.Distinct {
		a.seen = hashtable.New(append(a.args.Types(), types.Int))
	}
	frames := p.frames(call.Frame)
	resultOf := make([]int32, p.rows)
	var err error
	if call.Frame.Start.Bounded {
		err = a.sliding(frames, resultOf)
	} else {
		err = a.growing(p.starts, frames, resultOf)
	}
	if err != nil {
		return nil, err
	}
	return gathered(a.results, resultOf), nil
}

// restart leaves the accumulator with n empty groups.
func (a *aggregation) restart(n int) {
	a.accumulator.Resize(0)
	a.accumulator.Resize(n)
	if a.seen != nil {
		a.seen.Reset()
	}
}

// add gives a group some rows. They may wait for flush.
func (a *aggregation) add(group int32, rows span) error {
	for row := rows.start; row < rows.end; row++ {
		a.groups, a.rows = append(a.groups, group), append(a.rows, row)
		if len(a.rows) == batchRows {
			if err := a.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *aggregation) flush() error {
	groups, rows := a.groups, a.rows
	a.groups, a.rows = groups[:0], rows[:0]
	if len(rows) == 0 {
		return nil
	}
	a.gathered.Gather(a.args, rows)
	if a.seen != nil {
		owners := vector.New(types.Int, len(groups))
		for i, group := range groups {
			owners.Ints[i] = int64(group)
		}
		fresh := a.seen.Insert(append(slices.Clip(a.gathered.Columns), owners), make([]int32, len(rows)))
		for i, at := range fresh {
			groups[i], rows[i] = groups[at], rows[at]
		}
		if groups = groups[:len(fresh)]; len(groups) == 0 {
			return nil
		}
		a.gathered.Gather(a.args, rows[:len(fresh)])
	}
	if err := a.accumulator.Update(groups, a.gathered.Columns); err != nil {
		return err
	}
	return a.check()
}

// keep appends the results of the groups, as they stand, to a.results.
func (a *aggregation) keep(groups []int32) error {
	if err := a.flush(); err != nil {
		return err
	}
	a.result.Reset(len(groups))
	err := a.accumulator.Result(groups, a.result)
	a.results.Append(a.result)
	return err
}

// growing computes frames that start with their partition. Each partition is a group, and
// all advance together: in each round every one takes in the rows up to its next frame's end.
func (a *aggregation) growing(starts []int32, frames []span, resultOf []int32) error {
	for first := 0; first < len(starts)-1; first += batchRows {
		starts := starts[first:min(first+batchRows+1, len(starts))]
		active := slices.Clone(vector.Sequence(len(starts) - 1))
		next, fed := slices.Clone(starts), slices.Clone(starts)
		a.restart(len(active))
		for len(active) > 0 {
			for i, group := range active {
				row := next[group]
				end := frames[row].end
				if err := a.add(group, span{fed[group], end}); err != nil {
					return err
				}
				for ; row < starts[group+1] && frames[row].end == end; row++ {
					resultOf[row] = int32(a.results.Len + i)
				}
				next[group], fed[group] = row, end
			}
			if err := a.keep(active); err != nil {
				return err
			}
			active = slices.DeleteFunc(active, func(group int32) bool { return next[group] == starts[group+1] })
		}
	}
	return nil
}
