package optimizer

import "hs2d/plan"

// removeConstantKeys adds a constant to the groups, where it would have been hashed for
// every row. One key stays, or else no rows would give one group.
func removeConstantKeys(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	constants, keys := split(aggregate.Keys, func(key plan.Assignment) bool { return is[*plan.Literal](key.Expr) })
	if len(keys) == 0 && len(constants) > 0 {
		keys, constants = constants[:1], constants[1:]
	}
	if len(constants) == 0 {
		return n
	}
	return extended(&plan.Aggregate{Input: aggregate.Input, Keys: keys, Calls: aggregate.Calls}, constants...)
}
