package aggregate

import (
	"hs2d/data/vector"
)

// summary is a group's state, where that is too irregular for slices indexed by group.
type summary[S any] interface {
	*S
	// add takes in row i of v, which is not NULL.
	add(v *vector.Vector, i int)
	merge(states *vector.Vector, i int)
	state(out *vector.Vector, i int)
	size() int64
}

// summaries is the accumulator that has a summary for each group.
type summaries[S any, P summary[S]] struct {
	empty  S
	result func(s P, out *vector.Vector, i int)
	groups []S
	bytes  int64
}

// emptySize is about what a summary takes before it holds anything.
const emptySize = 64

func (s *summaries[S, P]) Resize(n int) {
	for len(s.groups) > n {
		last := len(s.groups) - 1
		s.bytes -= P(&s.groups[last]).size()
		s.groups[last], s.groups = s.empty, s.groups[:last]
	}
	for len(s.groups) < n {
		s.groups = append(s.groups, s.empty)
	}
}

func (s *summaries[S, P]) Size() int64 { return s.bytes + emptySize*int64(cap(s.groups)) }

func (s *summaries[S, P]) Update(groups []int32, args []*vector.Vector) error {
	s.change(groups, args[0], P.add)
	return nil
}

func (s *summaries[S, P]) Merge(groups []int32, states *vector.Vector) error {
	s.change(groups, states, P.merge)
	return nil
}

func (s *summaries[S, P]) change(groups []int32, v *vector.Vector, apply func(P, *vector.Vector, int)) {
	for i, group := range groups {
		if p := P(&s.groups[group]); !v.IsNull(i) {
			before := p.size()
			apply(p, v, i)
			s.bytes += p.size() - before
		}
	}
}

func (s *summaries[S, P]) State(groups []int32, out *vector.Vector) {
	for i, group := range groups {
		P(&s.groups[group]).state(out, i)
	}
}

func (s *summaries[S, P]) Result(groups []int32, out *vector.Vector) error {
	for i, group := range groups {
		s.result(&s.groups[group], out, i)
	}
	return nil
}

// addElements makes row i of a list n new elements, and returns the number of the first.
func addElements(list *vector.Vector, i, n int) int {
	first := list.Children[0].Grow(n)
	list.Spans[i] = vector.SpanOf(first, first+n)
	return first
}
