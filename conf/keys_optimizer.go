package conf

// DisabledRules switches off passes of the optimiser.
var DisabledRules = declare("hs2d.optimizer.disabled.rules", list, "", Session,
	"Optimiser rules to skip, by name, or `all`. Answers stay the same.")
