package exec

import (
	"slices"

	"hs2d/plan"
)

// minRunBytes is the least input that is worth a further process.
const minRunBytes = 4 << 20

// worksInRuns reports whether a step of the stage may give rows after its input has ended,
// as a script does. Such a step is ended after each run of morsels.
func (s *stage) worksInRuns() bool {
	return slices.ContainsFunc(s.Pipelines, func(p plan.Pipeline) bool {
		return slices.ContainsFunc(p.Steps, func(step plan.Step) bool {
			switch node := step.Node.(type) {
			case *plan.Transform:
				return true
			case *plan.Generate:
				return node.Function.Closes
			}
			return false
		})
	})
}

// cutIntoRuns returns the first morsel of each run, and then the number of morsels. A table
// is shared among the workers, as among Hive's mappers. Each part of a Distribute is a run,
// as for a reducer, and so is all of any other source.
func (s *stage) cutIntoRuns(morsels []morsel) []int {
	var total, filled int64
	for _, m := range morsels {
		total += m.bytes
	}
	share := max(total/int64(s.query.tasks.Workers), minRunBytes)
	var cuts []int
	for i, m := range morsels {
		_, scanned := m.pipeline.origin.(*plan.Scan)
		_, dealt := m.pipeline.origin.(*plan.Distribute)
		if m.index == 0 || dealt || scanned && filled+m.bytes/2 > share {
			cuts, filled = append(cuts, i), 0
		}
		filled += m.bytes
	}
	return append(cuts, len(morsels))
}
