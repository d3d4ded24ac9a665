package aggregate

import (
	"math"
	"slices"
	"strconv"

	"hs2d/data/javarand"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/function"
)

const (
	defaultBins = 10_000
	// steadyBins is the most bins for which it is cheap to merge a pair after every row, as Hive
	// does. A larger histogram takes as many bins again, and then merges many pairs at once.
	steadyBins = 200
	tieSeed    = 31183 // Hive's, so that equal gaps are chosen between as it would
)

var binsType = types.Array(types.Struct([]string{"x", "y"}, doubles(2)))

func bindHistogram(call function.Call) (*function.Aggregate, error) {
	if err := call.Arity(2, 2); err != nil {
		return nil, err
	}
	limit, err := constantCount(call, 1, 2)
	if err != nil {
		return nil, err
	}
	return histogramOf(call, limit, binsType, func(h *histogram, out *vector.Vector, i int) { h.state(out, i) })
}

func bindApproxPercentile(call function.Call) (*function.Aggregate, error) {
	if err := call.Arity(2, 3); err != nil {
		return nil, err
	}
	fractions, err := constantFractions(call)
	limit := defaultBins
	if err == nil && len(call.Args) == 3 {
		limit, err = constantCount(call, 2, 1)
	}
	if err != nil {
		return nil, err
	}
	return histogramOf(call, limit, fractions.Type, func(h *histogram, out *vector.Vector, i int) {
		setPercentiles(out, i, fractions, 0, h.quantile)
	})
}

// constantCount returns argument i, which must be a constant integer of at least least.
func constantCount(call function.Call, i int, least int64) (int, error) {
	n, ok := call.Args[i].Int()
	if !ok || n < least {
		return 0, call.TypeError(i, "a constant integer of at least "+strconv.FormatInt(least, 10))
	}
	return int(min(n, math.MaxInt32)), nil
}

func histogramOf(call function.Call, limit int, t *types.Type, finish func(*histogram, *vector.Vector, int)) (*function.Aggregate, error) {
	args := call.Types()
	args[0] = types.Double
	return &function.Aggregate{Args: args, Result: t, State: binsType, NewAccumulator: func() function.Accumulator {
		return &summaries[histogram, *histogram]{
			empty: histogram{limit: limit, ties: javarand.New(tieSeed)},
			result: func(h *histogram, out *vector.Vector, i int) {
				if h.settle(); len(h.bins) == 0 {
					out.SetNull(i)
				} else {
					finish(h, out, i)
				}
			},
		}
	}}, checkNumber(call, 0)
}

type bin struct{ centre, count float64 }

func (a bin) with(b bin) bin {
	count := a.count + b.count
	return bin{float64(a.centre*(a.count/count)) + float64(b.centre/count*b.count), count}
}

func compareBins(a, b bin) int { return vector.CompareFloats(a.centre, b.centre) }

// histogram is Ben-Haim and Tom-Tov's: each value begins a bin, and the nearest two bins
// are merged while there are too many.
type histogram struct {
	limit   int
	bins    []bin
	settled int // how many of the bins are in order and distinct
	// reach is the widest gap that settle has closed. A value so near a bin joins it at once.
	reach float64
	ties  javarand.Source
}

func (h *histogram) size() int64 { return 16 * int64(cap(h.bins)) }

func (h *histogram) add(v *vector.Vector, i int) {
	b := bin{v.Floats[i], 1}
	at := h.search(b.centre)
	nearest := at
	if at == h.settled || at > 0 && b.centre-h.bins[at-1].centre < h.bins[at].centre-b.centre {
		nearest--
	}
	switch {
	case at < h.settled && compareBins(h.bins[at], b) == 0:
		h.bins[at].count++
	case nearest >= 0 && math.Abs(h.bins[nearest].centre-b.centre) < h.reach:
		h.bins[nearest] = h.bins[nearest].with(b)
	case h.limit > steadyBins || h.settled < len(h.bins) || h.settled > h.limit:
		h.put(b)
	default:
		if h.bins = slices.Insert(h.bins, at, b); len(h.bins) > h.limit {
			h.mergeNearest()
		}
		h.settled = len(h.bins)
	}
}

// search returns how many settled bins are below x. It does not branch on the data.
func (h *histogram) search(x float64) int {
	if math.IsNaN(x) {
		at, _ := slices.BinarySearchFunc(h.bins[:h.settled], bin{centre: x}, compareBins)
		return at
	}
	at := 0
	for n := h.settled; n > 0; n /= 2 {
		at += (n - n/2) & -vector.Bit(h.bins[at+n/2].centre < x)
	}
	return at
}

// put adds a bin at the end, in order or not.
func (h *histogram) put(b bin) {
	if n := len(h.bins); n == h.settled && (n == 0 || h.bins[n-1].centre < b.centre) {
		h.settled++
	}
	if h.bins = append(h.bins, b); len(h.bins) >= 2*h.limit {
		h.settle()
	}
}

func (h *histogram) merge(states *vector.Vector, i int) {
	fields := states.Children[0].Children
	for row := states.Spans[i].Start; row < states.Spans[i].End(); row++ {
		h.put(bin{fields[0].Floats[row], fields[1].Floats[row]})
	}
}

func (h *histogram) state(out *vector.Vector, i int) {
	h.settle()
	first, fields := addElements(out, i, len(h.bins)), out.Children[0].Children
	for k, b := range h.bins {
		fields[0].Floats[first+k], fields[1].Floats[first+k] = b.centre, b.count
	}
}

// settle puts the bins in order and within the limit.
func (h *histogram) settle() {
	if h.settled == len(h.bins) && h.settled <= h.limit {
		return
	}
	slices.SortFunc(h.bins, compareBins)
	distinct := h.bins[:1]
	for _, b := range h.bins[1:] {
		if last := &distinct[len(distinct)-1]; compareBins(*last, b) == 0 {
			last.count += b.count
		} else {
			distinct = append(distinct, b)
		}
	}
	for h.bins = distinct; len(h.bins) > h.limit; {
		h.mergeNear(len(h.bins) - h.limit)
	}
	h.settled = len(h.bins)
}

// gap is the distance from bin k to the next. NaN is infinitely far from every number.
func (h *histogram) gap(k int) float64 {
	if gap := h.bins[k+1].centre - h.bins[k].centre; !math.IsNaN(gap) {
		return gap
	}
	return math.Inf(1)
}

func (h *histogram) mergeNearest() {
	nearest, least, ties := 0, h.gap(0), 1.0
	for k := 1; k < len(h.bins)-1; k++ {
		if gap := h.gap(k); gap < least {
			nearest, least, ties = k, gap, 1
		} else if gap == least {
			if ties++; h.ties.Float64() <= 1/ties {
				nearest = k
			}
		}
	}
	h.bins[nearest] = h.bins[nearest].with(h.bins[nearest+1])
	h.bins = slices.Delete(h.bins, nearest+1, nearest+2)
}

// mergeNear merges from 1 to most of the pairs that have the least gaps.
func (h *histogram) mergeNear(most int) {
	gaps := make([]float64, len(h.bins)-1)
	for k := range gaps {
		gaps[k] = h.gap(k)
	}
	slices.Sort(gaps)
	widest, kept := gaps[most-1], h.bins[:0]
	for k := 0; k < len(h.bins); k++ {
		b := h.bins[k]
		if most > 0 && k+1 < len(h.bins) && h.gap(k) <= widest {
			b, k, most = b.with(h.bins[k+1]), k+1, most-1
		}
		kept = append(kept, b)
	}
	if h.bins = kept; !math.IsInf(widest, 1) {
		h.reach = widest
	}
}

// quantile interpolates between the centre of the bin that reaches the fraction and the one before.
func (h *histogram) quantile(fraction float64) float64 {
	var total, below float64
	for _, b := range h.bins {
		total += b.count
	}
	k := 0
	for ; k < len(h.bins)-1 && (below+h.bins[k].count)/total < fraction; k++ {
		below += h.bins[k].count
	}
	if k == 0 {
		return h.bins[0].centre
	}
	return h.bins[k-1].centre + (float64(fraction*total)-below)*h.gap(k-1)/h.bins[k].count
}
