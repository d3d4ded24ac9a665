package optimizer

import "hs2d/plan"

// pushLimits moves a limit beneath projections, so that it meets its sort and they
// compute fewer rows, and repeats it in the branches of a union that sort.
func pushLimits(n plan.Node) plan.Node {
	limit, ok := n.(*plan.Limit)
	if !ok {
		return n
	}
	switch input := limit.Input.(type) {
	case *plan.Project:
		return plan.WithInputs(input, pushLimits(plan.WithInputs(limit, input.Input)))
	case *plan.Limit:
		if limit.Offset == 0 && limit.Count != plan.NoLimit && input.Count != plan.NoLimit {
			return &plan.Limit{Input: input.Input, Offset: input.Offset, Count: min(limit.Count, input.Count)}
		}
	case *plan.Union:
		// Other branches stream, and stop by themselves when the limit is reached.
		return plan.WithInputs(limit, plan.MapInputs(input, func(branch plan.Node) plan.Node {
			if !sorted(branch) || limitEnd(limit) == plan.NoLimit {
				return branch
			}
			return pushLimits(&plan.Limit{Input: branch, Count: limitEnd(limit)})
		}))
	}
	return n
}
