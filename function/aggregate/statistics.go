package aggregate

import (
	"math"
	"slices"

	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

// The updates and merges here are Chan, Golub and LeVeque's, in the arrangement that Hive
// uses, so that the same rows in the same order give the same digits. The conversions to
// float64 keep the compiler from fusing a product with a sum, which Java never does.

// moments is the state of a statistic: the count of rows, then sums that depend on the statistic.
type moments = []float64

// statistic says how rows and other states are added to a state of some doubles.
type statistic struct {
	arguments, width int
	add              func(state moments, a, b float64)
	merge            func(state, other moments) // both have rows
}

// The state of variance: the sum, and the sum of squared distances from the mean.
const (
	rowCount = iota
	valueSum
	squares
)

var spread = &statistic{
	arguments: 1, width: squares + 1,
	add: func(s moments, x, _ float64) {
		s[rowCount]++
		s[valueSum] += x
		if n := s[rowCount]; n > 1 {
			t := float64(n*x) - s[valueSum]
			s[squares] += t * t / (n * (n - 1))
		}
	},
	merge: func(s, other moments) {
		n, m := s[rowCount], other[rowCount]
		t := float64(m/n*s[valueSum]) - other[valueSum]
		s[squares] += other[squares] + float64(n/m/(n+m)*t*t)
		s[rowCount] += m
		s[valueSum] += other[valueSum]
	},
}

// The state of a pair (y, x): the means, and the sums of products of distances from them.
const (
	meanX = iota + 1
	meanY
	squaresX
	squaresY
	products
)

var jointSpread = &statistic{
	arguments: 2, width: products + 1,
	add: func(s moments, y, x float64) {
		dx, dy := x-s[meanX], y-s[meanY]
		s[rowCount]++
		s[meanX] += dx / s[rowCount]
		s[meanY] += dy / s[rowCount]
		if s[rowCount] > 1 {
			s[products] += float64(dx * (y - s[meanY]))
			s[squaresX] += float64(dx * (x - s[meanX]))
			s[squaresY] += float64(dy * (y - s[meanY]))
		}
	},
	merge: func(s, other moments) {
		n, m := s[rowCount], other[rowCount]
		dx, dy := s[meanX]-other[meanX], s[meanY]-other[meanY]
		s[rowCount] += m
		s[meanX] -= dx * m / (n + m)
		s[meanY] -= dy * m / (n + m)
		s[squaresX] += other[squaresX] + dx*dx*n*m/(n+m)
		s[squaresY] += other[squaresY] + dy*dy*n*m/(n+m)
		s[products] += other[products] + dx*dy*n*m/(n+m)
	},
}

// gives binds an aggregate whose result comes from the state of a group that has rows.
func (s *statistic) gives(result func(moments) (float64, bool)) func(function.Call) (*function.Aggregate, error) {
	return unnumbered(func(call function.Call) (*function.Aggregate, error) {
		if err := checkNumbers(call, s.arguments); err != nil {
			return nil, err
		}
		return &function.Aggregate{
			Args: doubles(s.arguments), Result: types.Double, State: tuple(doubles(s.width)...),
			NewAccumulator: func() function.Accumulator {
				return &statistics{statistic: s, result: result, other: make(moments, s.width)}
			},
		}, nil
	})
}

func doubles(n int) []*types.Type { return slices.Repeat([]*types.Type{types.Double}, n) }

// per divides one of the sums by the count of rows less lost, which is 1 for a sample.
func per(sum int, lost float64) func(moments) (float64, bool) {
	return func(s moments) (float64, bool) { return s[sum] / (s[rowCount] - lost), s[rowCount] > lost }
}

func rootOf(variance func(moments) (float64, bool)) func(moments) (float64, bool) {
	return func(s moments) (float64, bool) {
		v, ok := variance(s)
		return math.Sqrt(v), ok
	}
}

func just(sum int) func(moments) (float64, bool) {
	return func(s moments) (float64, bool) { return s[sum], true }
}

func correlation(s moments) (float64, bool) {
	return s[products] / math.Sqrt(s[squaresX]) / math.Sqrt(s[squaresY]), s[squaresX] != 0 && s[squaresY] != 0
}

func slope(s moments) (float64, bool) { return s[products] / s[squaresX], s[squaresX] != 0 }

func intercept(s moments) (float64, bool) {
	gradient, ok := slope(s)
	return s[meanY] - float64(gradient*s[meanX]), ok
}

func determination(s moments) (float64, bool) {
	if s[squaresY] == 0 {
		return 1, s[squaresX] != 0
	}
	return s[products] * s[products] / s[squaresY] / s[squaresX], s[squaresX] != 0
}

type statistics struct {
	*statistic
	result func(moments) (float64, bool)
	states []float64
	other  moments
}

func (s *statistics) of(group int32) moments { return s.states[int(group)*s.width:][:s.width] }
func (s *statistics) Resize(n int)           { s.states = resized(s.states, n*s.width) }
func (s *statistics) Size() int64            { return 8 * int64(cap(s.states)) }

func (s *statistics) Update(groups []int32, args []*vector.Vector) error {
	a, b := args[0], args[len(args)-1]
	for i, group := range groups {
		if !a.IsNull(i) && !b.IsNull(i) {
			s.add(s.of(group), a.Floats[i], b.Floats[i])
		}
	}
	return nil
}

func (s *statistics) Merge(groups []int32, states *vector.Vector) error {
	for i, group := range groups {
		for k, field := range states.Children {
			s.other[k] = field.Floats[i]
		}
		if state := s.of(group); state[rowCount] == 0 {
			copy(state, s.other)
		} else if s.other[rowCount] > 0 {
			s.merge(state, s.other)
		}
	}
	return nil
}

func (s *statistics) State(groups []int32, out *vector.Vector) {
	for i, group := range groups {
		for k, sum := range s.of(group) {
			out.Children[k].Floats[i] = sum
		}
	}
}

func (s *statistics) Result(groups []int32, out *vector.Vector) error {
	for i, group := range groups {
		state, ok := s.of(group), false
		if out.Floats[i], ok = s.result(state); !ok || state[rowCount] == 0 {
			out.SetNull(i)
		}
	}
	return nil
}

// ofPairs binds an aggregate of one argument of (y, x), over the rows where neither is NULL.
func ofPairs(argument int, bind func(function.Call) (*function.Aggregate, error)) func(function.Call) (*function.Aggregate, error) {
	return unnumbered(func(call function.Call) (*function.Aggregate, error) {
		if err := checkNumbers(call, 2); err != nil {
			return nil, err
		}
		args := call.Types()
		call.Args = call.Args[argument:][:1]
		inner, err := bind(call)
		if err != nil {
			return nil, err
		}
		copy(args[argument:], inner.Args)
		return &function.Aggregate{
			Args: args, Result: inner.Result, State: inner.State,
			NewAccumulator: func() function.Accumulator {
				return &pairs{Accumulator: inner.NewAccumulator(), argument: argument}
			},
		}, nil
	})
}

type pairs struct {
	function.Accumulator
	argument int
	nulls    vector.Vector
}

func (p *pairs) Update(groups []int32, args []*vector.Vector) error {
	view := *args[p.argument]
	view.Nulls = anyNull(args, &p.nulls)
	return p.Accumulator.Update(groups, []*vector.Vector{&view})
}
