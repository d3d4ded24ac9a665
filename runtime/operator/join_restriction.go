package operator

import (
	"sync"

	"hs2d/data/hashtable"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/plan/eval"
	"hs2d/runtime/scan"
)

const (
	// Up to maxListedKeys values are listed, for the Bloom filters and statistics of files.
	maxListedKeys = 256
	// Past maxFilteredKeys a Bloom filter is as slow to ask as the join itself.
	maxFilteredKeys = 1 << 20
)

type lazyRestriction struct {
	once        sync.Once
	restriction scan.Restriction
}

// Restriction returns what a runtime filter of the finished join says about its column.
func (j *Join) Restriction(filter plan.RuntimeFilter) scan.Restriction {
	lazy := &j.restrictions[filter.Key]
	lazy.once.Do(func() {
		if j.table != nil {
			lazy.restriction = restrictionTo(j.table.rows.Columns[j.rightKeys[filter.Key]], j.table.set)
		}
	})
	restriction := lazy.restriction
	restriction.Column = filter.Column
	return restriction
}

// restrictionTo describes the given values. set, unless it is nil, already holds them.
func restrictionTo(values *vector.Vector, set *hashtable.IntSet) (r scan.Restriction) {
	if values.Len <= maxListedKeys {
		r.Condition.Values = eval.SortedValues(values)
	}
	if values.Type.Layout() == types.Ints {
		low, high := hashtable.Bounds(values)
		r.Condition.Low, r.Condition.High = vector.OfInts(values.Type, low), vector.OfInts(values.Type, high)
		if set == nil {
			set = hashtable.NewIntSet(values)
		}
	}
	if set != nil {
		r.Test = set.Select
	} else if values.Len <= maxFilteredKeys {
		r.Test = hashtable.NewBloom(values).Select
	}
	return r
}
