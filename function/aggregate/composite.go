package aggregate

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// part is an aggregate of one of a call's arguments.
type part struct {
	*function.Aggregate
	argument int
}

// compose returns the aggregate whose result finish works out from those of its parts.
func compose(args []*types.Type, result *types.Type, finish function.Kernel, parts ...part) *function.Aggregate {
	var states []*types.Type
	for _, p := range parts {
		states = append(states, p.State)
	}
	return &function.Aggregate{
		Args: args, Result: result, State: tuple(states...),
		NewAccumulator: func() function.Accumulator {
			c := &composite{parts: parts, finish: finish}
			for _, p := range parts {
				c.accumulators = append(c.accumulators, p.NewAccumulator())
				c.results = append(c.results, &vector.Vector{Type: p.Result})
			}
			return c
		},
	}
}

// tuple returns a struct whose field names do not matter.
func tuple(fields ...*types.Type) *types.Type {
	return types.Struct(function.Numbered("f", 0, len(fields)), fields)
}

type composite struct {
	parts        []part
	accumulators []function.Accumulator
	results      []*vector.Vector
	finish       function.Kernel
}

func (c *composite) Resize(n int) {
	for _, a := range c.accumulators {
		a.Resize(n)
	}
}

func (c *composite) Size() (size int64) {
	for _, a := range c.accumulators {
		size += a.Size()
	}
	return size
}

func (c *composite) Update(groups []int32, args []*vector.Vector) error {
	for i, a := range c.accumulators {
		if err := a.Update(groups, args[c.parts[i].argument:][:1]); err != nil {
			return err
		}
	}
	return nil
}

func (c *composite) Merge(groups []int32, states *vector.Vector) error {
	for i, a := range c.accumulators {
		if err := a.Merge(groups, states.Children[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *composite) State(groups []int32, out *vector.Vector) {
	for i, a := range c.accumulators {
		a.State(groups, out.Children[i])
	}
}

func (c *composite) Result(groups []int32, out *vector.Vector) error {
	for i, a := range c.accumulators {
		c.results[i].Reset(len(groups))
		if err := a.Result(groups, c.results[i]); err != nil {
			return err
		}
	}
	return c.finish(c.results, out)
}
