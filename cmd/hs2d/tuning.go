package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	"hs2d/conf"
)

// tuneCollector spends memory that hs2d has been given on fewer garbage collections.
// GOGC and GOMEMLIMIT, where set, are left in charge.
func tuneCollector(settings *conf.Settings) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		// The slack is for garbage, and for what no budget counts.
		budget := conf.MemoryLimit.Get(settings)
		debug.SetMemoryLimit(budget + max(budget/10*3, 128<<20))
	}
}

// spareThread lets Go run one thread more than there are workers, so that clients
// are answered while every worker is busy.
func spareThread(settings *conf.Settings) error {
	cores := runtime.GOMAXPROCS(0)
	workers := cmp.Or(conf.Workers.Get(settings), cores)
	runtime.GOMAXPROCS(max(cores, workers+1))
	return settings.Set(conf.Workers.Name, strconv.Itoa(workers))
}
