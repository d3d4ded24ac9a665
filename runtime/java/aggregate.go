package java

import (
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// groupBytes is a guess at what a group takes in the JVM, so that many groups are spilled.
const groupBytes = 256

// bindAggregate makes the state a list of the evaluator's partial results. Merging states
// only joins their lists, so the class is used in the two modes that Hive's usual plan has.
func (k class) bindAggregate(call function.Call) (*function.Aggregate, error) {
	b, err := k.bind(call)
	if err != nil {
		return nil, err
	}
	return &function.Aggregate{
		Result: b.result, State: types.Array(b.partial), Ordered: true,
		NewAccumulator: func() function.Accumulator { return &accumulator{instance: b.newInstance()} },
	}, nil
}

// accumulator stands for groups that are in the JVM.
type accumulator struct {
	*instance
	groups int
	// kept is the fewest groups that there have been since the last call.
	kept int
}

func (a *accumulator) Resize(n int) { a.groups, a.kept = n, min(a.kept, n) }

func (a *accumulator) Size() int64 { return int64(a.groups) * groupBytes }

// send tells the JVM of the last resizing, and then has it work on some groups.
func (a *accumulator) send(op byte, groups []int32, args []*vector.Vector, out *vector.Vector) error {
	a.begin(op)
	a.number(a.kept)
	a.number(a.groups)
	a.kept = a.groups
	a.numbers(groups)
	a.columns(args...)
	return a.ask(func(in *input) {
		if out != nil {
			in.column(out)
		}
	})
}

func (a *accumulator) Update(groups []int32, args []*vector.Vector) error {
	return a.send(opUpdate, groups, args, nil)
}

func (a *accumulator) Merge(groups []int32, states *vector.Vector) error {
	return a.send(opMerge, groups, []*vector.Vector{states}, nil)
}

// State cannot return an error. It fails the lease, so no result is ever made from what it gave.
func (a *accumulator) State(groups []int32, out *vector.Vector) {
	if err := a.send(opState, groups, nil, out); err != nil {
		_ = a.lease.fail(err)
		out.Reset(out.Len)
	}
}

func (a *accumulator) Result(groups []int32, out *vector.Vector) error {
	return a.send(opResult, groups, nil, out)
}
