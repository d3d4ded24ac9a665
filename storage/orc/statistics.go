package orc

import (
	"cmp"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"hs2d/data/decimal"
	"hs2d/data/hashtable"
	"hs2d/data/order"
	"hs2d/data/types"
	"hs2d/data/value"
	"hs2d/data/vector"
	"hs2d/storage/format"
)

// The field numbers of a column's statistics, and of those for each kind of type.
const (
	statsValues, statsHasNull = 1, 10

	integerStats, doubleStats, stringStats, booleanStats = 2, 3, 4, 5
	decimalStats, dateStats, timestampStats              = 6, 7, 9

	statsMin, statsMinUTC, statsSum = 1, 3, 3
)

// boundsFields returns where a type's statistics are, and its least value among them.
// The greatest follows that.
func boundsFields(t *types.Type) (typed, least protowire.Number) {
	switch {
	case t.IsInteger():
		return integerStats, statsMin
	case t.IsFloating():
		return doubleStats, statsMin
	case t.IsText():
		return stringStats, statsMin
	case t.Kind == types.KindDecimal:
		return decimalStats, statsMin
	case t.Kind == types.KindDate:
		return dateStats, statsMin
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampLocal:
		return timestampStats, statsMinUTC
	}
	return 0, 0
}

// parseStats returns what can be trusted of a column's statistics.
func (t *tail) parseStats(message []byte, stored *types.Type) (stats format.Stats) {
	var p parser
	typed, least := boundsFields(stored)
	bounds, found := vector.New(stored, 2), 0
	for f := range p.fields(message) {
		switch f.number {
		case statsValues:
			stats.OnlyNulls = f.value == 0
		case statsHasNull:
			stats.NoNulls = f.value == 0
		case typed:
			for bound := range p.fields(f.bytes) {
				if row := int(bound.number - least); (row == 0 || row == 1) && t.parseBound(bounds, row, bound) {
					found |= 1 << row
				}
			}
		}
	}
	if p.err != nil {
		return format.Stats{}
	}
	if found == 3 && vector.Compare(bounds, 0, bounds, 1) <= 0 {
		stats.Bounds, stats.OnlyNulls = bounds, false
	}
	return stats
}

// parseBound sets the least (row 0) or greatest value, and reports whether it can be trusted.
func (t *tail) parseBound(bounds *vector.Vector, row int, f field) bool {
	switch stored := bounds.Type; {
	case stored.IsFloating():
		// Writers leave NaN out, and it is above every number.
		bounds.Floats[row] = [2]float64{f.double(), math.NaN()}[row]
		return !math.IsNaN(f.double())
	case stored.IsText():
		bounds.SetBytes(row, f.bytes)
		return stored.Kind != types.KindChar && t.writerVersion >= stringStatisticsVersion
	case stored.Kind == types.KindDecimal:
		x, ok := decimal.Parse(f.bytes, stored)
		decimal.Set(bounds, row, x, ok)
		return ok && (!t.byJava || t.writerVersion != timestampStatisticsVersion)
	case stored.Layout() == types.Wides:
		seconds, millis := value.FloorDiv(f.signed()+int64(row), 1000)
		bounds.Wides[row] = value.Timestamp(seconds, millis*nanosPerMilli)
		return t.writerVersion >= timestampStatisticsVersion && f.signed() > 0 // writers round earlier times differently
	case stored.Kind == types.KindDate && t.hybrid:
		bounds.Ints[row] = value.FromHybridDays(f.signed())
	default:
		bounds.Ints[row] = f.signed()
	}
	return true
}

// summary is the statistics of values that are being written.
type summary struct {
	values  int64
	hasNull bool
	// sum is the number of true booleans, or the sum of floats, by which readers know of NaN.
	sum    float64
	bounds *vector.Vector // nil if there are no values, or the type has no bounds
}

// summarize describes values, none of which is NULL.
func summarize(v *vector.Vector, hasNull bool) summary {
	s := summary{values: int64(v.Len), hasNull: hasNull}
	for _, x := range v.Floats {
		s.sum += x
	}
	for _, truth := range v.Bools {
		s.sum += float64(vector.Bit(truth))
	}
	if typed, _ := boundsFields(v.Type); typed != 0 && v.Len > 0 {
		s.bounds = boundsOf(v)
	}
	return s
}

func boundsOf(v *vector.Vector) *vector.Vector {
	if v.Type.Layout() == types.Ints {
		low, high := hashtable.Bounds(v)
		return vector.OfInts(v.Type, low, high)
	}
	var low, high int
	if v.Dict != nil { // the writer's own, which is sorted
		low, high = slices.Index(v.Codes, slices.Min(v.Codes)), slices.Index(v.Codes, slices.Max(v.Codes))
	} else {
		low, high = extremes(v)
	}
	bounds := vector.New(v.Type, 0)
	bounds.AppendRows(v, []int32{int32(low), int32(high)})
	return bounds
}

// extremes returns the rows of the least and the greatest value. Prefixes settle most comparisons.
func extremes(v *vector.Vector) (low, high int) {
	prefixes := order.Keys{Columns: []*vector.Vector{v}, Directions: make([]order.Direction, 1)}.Prefixes(nil, v.Len)
	for i, prefix := range prefixes {
		if prefix <= prefixes[low] && vector.Compare(v, i, v, low) < 0 {
			low = i
		}
		if prefix >= prefixes[high] && vector.Compare(v, i, v, high) > 0 {
			high = i
		}
	}
	return low, high
}

func (s *summary) add(other summary) {
	s.values, s.hasNull, s.sum = s.values+other.values, s.hasNull || other.hasNull, s.sum+other.sum
	if s.bounds == nil || other.bounds == nil {
		s.bounds = cmp.Or(s.bounds, other.bounds)
		return
	}
	s.bounds = boundsOf(vector.Concat(s.bounds.Type, []*vector.Vector{s.bounds, other.bounds}))
}

func (s summary) encode(t *types.Type) message {
	m := message{}.count(statsValues, s.values).count(statsHasNull, int64(vector.Bit(s.hasNull)))
	if t.Kind == types.KindBoolean {
		return m.bytes(booleanStats, message{}.counts(entries, []int64{int64(s.sum)}))
	}
	typed, least := boundsFields(t)
	if typed == 0 {
		return m
	}
	var bounds message
	for row := 0; s.bounds != nil && row < 2; row++ {
		switch v, number := s.bounds, least+protowire.Number(row); {
		case t.IsFloating() && math.IsNaN(v.Floats[row]):
			bounds = bounds.double(number, math.Inf(1))
		case t.IsFloating():
			bounds = bounds.double(number, v.Floats[row])
		case t.IsText():
			bounds = bounds.bytes(number, v.BytesAt(row))
		case t.Kind == types.KindDecimal:
			bounds = bounds.bytes(number, decimal.Append(nil, decimal.At(v, row), t.Scale))
		case t.Layout() == types.Wides:
			bounds = bounds.signed(number, v.Wides[row].Hi*1000+int64(v.Wides[row].Lo/nanosPerMilli))
		default:
			bounds = bounds.signed(number, v.Ints[row])
		}
	}
	if t.IsFloating() {
		bounds = bounds.double(statsSum, s.sum)
	}
	return m.bytes(typed, bounds)
}
