package format

import (
	"sort"

	"hs2d/data/vector"
)

// Condition says that a column is not NULL and has one of some values. Its vectors
// have the column's declared type and no NULLs.
type Condition struct {
	Column int // the position in the schema
	// Low and High, where set, are one-row inclusive bounds.
	Low, High *vector.Vector
	// Values, if set, lists every value allowed, in ascending order.
	Values *vector.Vector
}

// Admits reports whether rows with the given statistics might meet the condition.
func (c Condition) Admits(stats Stats) bool {
	bounds := stats.Bounds
	switch {
	case stats.OnlyNulls:
		return false
	case bounds == nil:
		return true
	case c.Low != nil && vector.Compare(bounds, 1, c.Low, 0) < 0:
		return false
	case c.High != nil && vector.Compare(bounds, 0, c.High, 0) > 0:
		return false
	case c.Values == nil:
		return true
	}
	first := sort.Search(c.Values.Len, func(i int) bool { return vector.Compare(c.Values, i, bounds, 0) >= 0 })
	return first < c.Values.Len && vector.Compare(c.Values, first, bounds, 1) <= 0
}
