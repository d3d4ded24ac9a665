package optimizer

import (
	"hs2d/data/types"
	"hs2d/plan"
)

// Costs are rough nanoseconds for one row.
const (
	costOfRead    = 1  // reading or copying one narrow column
	costOfEmit    = 3  // giving a joined row
	costOfBuild   = 12 // entering a row in a join's table
	costOfStore   = 3  // keeping one narrow column there
	costOfCompare = 2  // trying a pair of rows in a join with no keys
	costOfHint    = 1  // testing a runtime filter
)

// width is the size of a row, in narrow columns.
func width(columns []*plan.Column) float64 {
	total := len(columns)
	for _, column := range columns {
		if !isNarrow(column) {
			total += 3
		}
	}
	return float64(total)
}

func isNarrow(column *plan.Column) bool {
	layout := column.Type().Layout()
	return layout == types.Bools || layout == types.Ints || layout == types.Floats
}

// probeCost is the cost of one look-up in a table, which grows as it outgrows the caches.
func probeCost(entries float64) float64 {
	const cached, inCache, inMemory = 200_000, 3, 15
	return inCache + (inMemory-inCache)*entries/(entries+cached)
}

func buildCost(rows, width float64) float64 { return rows * (costOfBuild + width*costOfStore) }

func groupingCost(rows, groups float64, keys []plan.Assignment) float64 {
	return rows*(probeCost(groups)+keyCost(keys)) + buildCost(groups, width(plan.Assigned(keys)))
}

// keyCost is the cost of hashing and comparing one row's keys.
func keyCost(keys []plan.Assignment) float64 {
	const narrow, other = 2, 8
	total := 0.0
	for _, key := range keys {
		if isNarrow(key.Column) {
			total += narrow
		} else {
			total += other
		}
	}
	return total
}

// keepCheapPlans names the rule that leaves alone what costs next to nothing. Tests
// switch it off, so that the rewrites for large tables apply to small ones.
const keepCheapPlans = "keep_cheap_plans"

// negligibleCost is not worth a search, nor a change in the order of rows.
const negligibleCost = 50_000

func (o *optimizer) negligible(cost float64) bool {
	return cost < negligibleCost && o.enabled(keepCheapPlans)
}
