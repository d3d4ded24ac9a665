package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"hs2d/data/decimal"
	"hs2d/data/decimal/decimaltest"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/function"
	"hs2d/function/cast"
)

// harness runs one bound aggregate.
type harness struct {
	testing.TB
	*function.Aggregate
	args []*vector.Vector
}

// bound binds a function to args. One of a single row is a constant.
func bound(t testing.TB, name string, args ...*vector.Vector) harness {
	call := function.Call{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, function.Arg{Type: arg.Type})
		if arg.Len == 1 {
			call.Args[len(call.Args)-1].Constant = arg
		}
	}
	h := harness{TB: t}
	var err error
	h.Aggregate, err = Functions[slices.IndexFunc(Functions, func(f *function.Function) bool { return f.Name == name })].Aggregate(call)
	h.check(err)
	for i, arg := range args {
		if arg.Len == 1 {
			arg = arg.Repeat(0, args[0].Len)
		}
		if h.Args != nil {
			arg, err = cast.Apply(arg, h.Args[i], nil)
			h.check(err)
		}
		h.args = append(h.args, arg)
	}
	return h
}

func (h harness) check(err error) {
	if err != nil {
		h.Fatal(err)
	}
}

// fill adds rows from to to of the arguments to a new accumulator of n groups.
func (h harness) fill(n int, groups []int32, from, to int) function.Accumulator {
	a := h.NewAccumulator()
	a.Resize(n)
	var args []*vector.Vector
	for _, arg := range h.args {
		args = append(args, arg.Slice(from, to))
	}
	h.check(a.Update(groups[from:to], args))
	return a
}

func (h harness) merged(n int, partials ...function.Accumulator) function.Accumulator {
	a := h.NewAccumulator()
	a.Resize(n)
	for _, partial := range partials {
		states := vector.New(h.State, n)
		partial.State(vector.Sequence(n), states)
		h.check(a.Merge(vector.Sequence(n), states))
	}
	return a
}

func (h harness) results(n int, a function.Accumulator) *vector.Vector {
	out := vector.New(h.Result, n)
	h.check(a.Result(vector.Sequence(n), out))
	return out
}

func (h harness) same(what string, got, want *vector.Vector, tolerance float64) {
	for i := range got.Len {
		near := got.Type.IsFloating() && got.IsNull(i) == want.IsNull(i) && math.Abs(got.Floats[i]-want.Floats[i]) < tolerance
		if !near && vector.Compare(got, i, want, i) != 0 {
			h.Fatalf("%s: group %d is %s, want %s", what, i, value.Append(nil, got, i), value.Append(nil, want, i))
		}
	}
}

func column(r *rand.Rand, t *types.Type, rows int, nulls bool) *vector.Vector {
	v, set := vector.New(t, rows), value.Setter(t)
	for i := range rows {
		if set(v, i, []byte(strconv.Itoa(r.IntN(200)-100))); nulls && r.IntN(20) == 0 {
			v.SetNull(i)
		}
	}
	return v
}

func spreadOver(r *rand.Rand, n, rows int) []int32 {
	groups := make([]int32, rows)
	for i := range groups {
		groups[i] = r.Int32N(int32(n))
	}
	return groups
}

// argumentsFor returns arguments that suit a function, given two columns.
func argumentsFor(name string, x, y *vector.Vector) []*vector.Vector {
	half, count := vector.OfFloats(types.Double, 0.5), vector.OfInts(types.Int, 300)
	switch name {
	case "covar_pop", "covar_samp", "corr", "regr_count", "regr_avgx", "regr_avgy", "regr_slope", "regr_intercept", "regr_r2", "regr_sxx", "regr_syy", "regr_sxy":
		return []*vector.Vector{x, y}
	case "percentile":
		return []*vector.Vector{y, half}
	case "percentile_cont", "percentile_disc", "percentile_approx":
		return []*vector.Vector{x, half}
	case "histogram_numeric":
		return []*vector.Vector{x, count}
	case "ngrams", "context_ngrams":
		words := vector.New(types.Array(x.Type), x.Len)
		words.BorrowChildren(x)
		for i := range words.Spans {
			words.Spans[i] = vector.SpanOf(i/2, i)
		}
		if name == "ngrams" {
			return []*vector.Vector{words, vector.OfInts(types.Int, 2), count}
		}
		blank := vector.New(sentenceType, 1)
		blank.Children[0].SetNull(addElements(blank, 0, 1))
		return []*vector.Vector{words, blank, count}
	}
	return []*vector.Vector{x}
}

func TestResultsDoNotDependOnHowRowsAreSplit(t *testing.T) {
	const rows = 60
	for _, f := range Functions {
		t.Run(f.Name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			for _, typ := range []*types.Type{types.Int, types.Double, types.Decimal(7, 2), types.Decimal(30, 20), types.String} {
				for round, n := range []int{1, 1, 4, 4, 40, 40} {
					h := bound(t, f.Name, argumentsFor(f.Name, column(r, typ, rows, round%2 == 0), column(r, types.Int, rows, round%2 == 0))...)
					groups, cut := spreadOver(r, n, rows), r.IntN(rows)
					whole := h.fill(n, groups, 0, rows)
					want := h.results(n, whole)
					h.same("merged into nothing", h.results(n, h.merged(n, whole)), want, 0)
					h.same("merged halves", h.results(n, h.merged(n, h.fill(n, groups, 0, cut), h.fill(n, groups, cut, rows))), want, 1e-8)
					whole.Resize(n / 2)
					h.same("kept groups", h.results(n/2, whole), want, 0)
					whole.Resize(0)
					whole.Resize(n)
					h.same("emptied groups", h.results(n, whole), h.results(n, h.merged(n)), 0)
				}
			}
		})
	}
}

func TestDecimalSumsAreExact(t *testing.T) {
	const rows = 50
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 1000 {
		typ, n := decimaltest.Type(r), 1+round%3
		v, groups := vector.New(typ, rows), spreadOver(r, n, rows)
		sums, counts := make([]big.Rat, n), make([]int64, n)
		for i, group := range groups {
			x := decimaltest.Value(r, min(typ.Precision, 36))
			if decimal.Set(v, i, x, true); round%2 == 0 && i%7 == 0 {
				v.SetNull(i)
				continue
			}
			sums[group].Add(&sums[group], decimaltest.Exact(x, typ.Scale))
			counts[group]++
		}
		for _, name := range []string{"sum", "avg"} {
			h := bound(t, name, v)
			want := vector.New(h.Result, n)
			for group := range sums {
				if name == "avg" {
					sums[group].Quo(&sums[group], big.NewRat(counts[group], 1))
				}
				x, ok := decimaltest.Rounded(&sums[group], h.Result)
				decimal.Set(want, group, x, ok)
			}
			h.same(name+" of "+typ.String(), h.results(n, h.merged(n, h.fill(n, groups, 0, 20), h.fill(n, groups, 20, rows))), want, 0)
		}
	}
}

func TestEstimatesAreClose(t *testing.T) {
	for _, rows := range []int{1000, 3000, 40_000, 200_000} {
		v, groups := vector.New(types.BigInt, rows), make([]int32, rows)
		for i, n := range rand.New(rand.NewPCG(5, 6)).Perm(rows) {
			v.Ints[i] = int64(n)
		}
		estimate := func(h harness) *vector.Vector {
			return h.results(1, h.merged(1, h.fill(1, groups, 0, 500), h.fill(1, groups, 500, rows)))
		}
		if got := estimate(bound(t, "approx_distinct", v)).Ints[0]; math.Abs(float64(got)/float64(rows)-1) > 0.025 {
			t.Errorf("approx_distinct of %d values = %d", rows, got)
		}
		if got := estimate(bound(t, "percentile_approx", v, vector.OfFloats(types.Double, 0.9))).Floats[0]; math.Abs(got/float64(rows)-0.9) > 0.002 {
			t.Errorf("the 90th percentile of %d values = %v", rows, got)
		}
	}
}

func BenchmarkUpdate(b *testing.B) {
	const rows = 2048
	for _, name := range []string{"count", "sum", "avg", "min"} {
		for _, typ := range []*types.Type{types.BigInt, types.Double, types.Decimal(15, 2), types.Decimal(32, 4)} {
			for _, shape := range []struct {
				groups int
				nulls  bool
			}{{1, false}, {4, false}, {1000, false}, {1000, true}} {
				b.Run(fmt.Sprintf("%s/%s/groups=%d/nulls=%v", name, typ, shape.groups, shape.nulls), func(b *testing.B) {
					r := rand.New(rand.NewPCG(1, 1))
					h, groups := bound(b, name, column(r, typ, rows, shape.nulls)), spreadOver(r, shape.groups, rows)
					a := h.fill(shape.groups, vector.Sequence(shape.groups), 0, shape.groups)
					for b.Loop() {
						h.check(a.Update(groups, h.args))
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
				})
			}
		}
	}
}
