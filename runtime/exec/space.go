package exec

import "hs2d/runtime/spill"

// NewSpace returns room for rows, within the engine's memory limit. Its account must be closed.
func (e *Engine) NewSpace() *spill.Space {
	return &spill.Space{Memory: e.budget.NewAccount(), Dir: e.config.SpillDir}
}
