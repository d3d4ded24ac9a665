package window

import (
	"slices"

	"hs2d/data/vector"
)

// fanOut is how many nodes of a segment tree make one of the level above.
const fanOut = 16

// sliding computes frames whose start moves. Each distinct frame is a group. Short frames
// take their rows one by one; long ones take partial results from a segment tree, so that
// the cost grows with the logarithm of their length.
func (a *aggregation) sliding(frames []span, resultOf []int32) error {
	var distinct []span
	var longest int32
	for row, frame := range frames {
		if row == 0 || frame != frames[row-1] {
			distinct, longest = append(distinct, frame), max(longest, frame.len())
		}
		resultOf[row] = int32(len(distinct) - 1)
	}
	var levels []*vector.Vector
	for width := 2 * fanOut; width <= int(longest) && !a.call.Distinct; width *= fanOut {
		level, err := a.nextLevel(levels)
		if err != nil {
			return err
		}
		levels = append(levels, level)
	}
	for frames := range slices.Chunk(distinct, batchRows) {
		a.restart(len(frames))
		if err := a.cover(frames, levels, 0); err != nil {
			return err
		}
		if err := a.keep(vector.Sequence(len(frames))); err != nil {
			return err
		}
	}
	return nil
}

// nextLevel returns the state of each whole run of fanOut nodes in the top level so far.
// The rows themselves are level 0, and levels[i] is level i+1.
func (a *aggregation) nextLevel(levels []*vector.Vector) (*vector.Vector, error) {
	below := a.args.Len
	if len(levels) > 0 {
		below = levels[len(levels)-1].Len
	}
	runs := make([]span, below/fanOut)
	for i := range runs {
		runs[i] = span{int32(i * fanOut), int32((i + 1) * fanOut)}
	}
	a.restart(len(runs))
	if err := a.take(runs, levels, len(levels)); err != nil {
		return nil, err
	}
	states := vector.New(a.call.Aggregate.State, len(runs))
	a.accumulator.State(vector.Sequence(len(runs)), states)
	return states, nil
}

// cover gives group i the nodes of a level in spans[i], in order: the ragged ends from
// this level, and what lies between from those above.
func (a *aggregation) cover(spans []span, levels []*vector.Vector, level int) error {
	if level == len(levels) {
		return a.take(spans, levels, level)
	}
	heads, middles, tails := slices.Clone(spans), make([]span, len(spans)), make([]span, len(spans))
	for i, s := range spans {
		if middle := (span{(s.start + fanOut - 1) / fanOut, s.end / fanOut}); middle.len() > 0 {
			heads[i].end, middles[i], tails[i] = middle.start*fanOut, middle, span{middle.end * fanOut, s.end}
		}
	}
	if err := a.take(heads, levels, level); err != nil {
		return err
	}
	if err := a.cover(middles, levels, level+1); err != nil {
		return err
	}
	return a.take(tails, levels, level)
}

// take gives group i the nodes of a level in spans[i].
func (a *aggregation) take(spans []span, levels []*vector.Vector, level int) error {
	if level == 0 {
		for group, rows := range spans {
			if err := a.add(int32(group), rows); err != nil {
				return err
			}
		}
		return a.flush()
	}
	var groups, nodes []int32
	for group, s := range spans {
		for node := s.start; node < s.end; node++ {
			groups, nodes = append(groups, int32(group)), append(nodes, node)
		}
	}
	if len(nodes) == 0 {
		return nil
	}
	return a.accumulator.Merge(groups, gathered(levels[level-1], nodes))
}
