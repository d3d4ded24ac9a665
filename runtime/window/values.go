package window

import (
	"slices"

	"hs2d/data/vector"
	"hs2d/plan"
)

// counted numbers the rows that a value function sees: all, or those that are not NULL.
type counted struct {
	rows   []int32
	before []int32 // how many of them come before each row, and before the end
}

func (p *Partitions) counted(call plan.WindowCall, values *vector.Vector) counted {
	all := vector.Sequence(p.rows + 1)
	if !call.IgnoreNulls || values.Nulls == nil {
		return counted{rows: all, before: all}
	}
	c := counted{rows: vector.SelectWhere(nil, all[:p.rows], values.Nulls, false), before: make([]int32, p.rows+1)}
	for row, null := range values.Nulls {
		c.before[row+1] = c.before[row] + int32(vector.Bit(!null))
	}
	return c
}

// within returns the counted row with the given number if it lies in s, or else -1.
func (c counted) within(s span, number int64) int32 {
	if number < int64(c.before[s.start]) || number >= int64(c.before[s.end]) {
		return -1
	}
	return c.rows[number]
}

func gathered(values *vector.Vector, rows []int32) *vector.Vector {
	out := &vector.Vector{Type: values.Type}
	out.GatherOrNull(values, rows)
	return out
}

// frameEdges computes first_value or last_value.
func (p *Partitions) frameEdges(call plan.WindowCall, values *vector.Vector) *vector.Vector {
	c, rows := p.counted(call, values), make([]int32, p.rows)
	for row, frame := range p.frames(call.Frame) {
		number := c.before[frame.start]
		if call.Kind == plan.LastValue {
			number = c.before[frame.end] - 1
		}
		rows[row] = c.within(frame, int64(number))
	}
	return gathered(values, rows)
}

// neighbours computes lag or lead.
func (p *Partitions) neighbours(call plan.WindowCall, args []*vector.Vector) *vector.Vector {
	values, offsets, defaults := args[0], args[1], args[2]
	c, rows := p.counted(call, values), make([]int32, p.rows)
	sign := int64(1 - 2*vector.Bit(call.Kind == plan.Lag))
	for i := 1; i < len(p.starts); i++ {
		partition := span{p.starts[i-1], p.starts[i]}
		for row := partition.start; row < partition.end; row++ {
			switch step := sign * min(max(offsets.Ints[row], -int64(p.rows)), int64(p.rows)); {
			case offsets.IsNull(int(row)):
				rows[row] = -1
			case step < 0:
				rows[row] = c.within(partition, int64(c.before[row])+step)
			case step > 0:
				rows[row] = c.within(partition, int64(c.before[row+1])+step-1)
			default:
				rows[row] = row
			}
		}
	}
	if defaults.Nulls != nil && !slices.Contains(defaults.Nulls, false) {
		return gathered(values, rows)
	}
	for row, neighbour := range rows {
		if neighbour < 0 {
			rows[row] = int32(p.rows + row)
		}
	}
	return gathered(vector.Concat(values.Type, []*vector.Vector{values, defaults}), rows)
}
