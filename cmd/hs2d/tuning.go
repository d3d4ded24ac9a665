package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"

	"hs2d/conf"
)

// tuneCollector sets how much garbage may gather. GOGC and GOMEMLIMIT, where set, are left in charge.
func tuneCollector(settings *conf.Settings) {
	if os.Getenv("GOGC") == "" {
		paceCollector(struct{}{})
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		// The slack is for garbage, and for what no budget counts.
		budget := conf.MemoryLimit.Get(settings)
		debug.SetMemoryLimit(budget + max(budget/10*3, 128<<20))
	}
}

// paceCollector runs after each collection. A small heap may grow several times over, but
// a large one only by a part: it is mostly the cache, which costs nothing to mark, while
// each page that the heap grows by costs a fault.
func paceCollector(struct{}) {
	const leastPercent, mostPercent, garbage = 40, 400, 128 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*garbage/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
	runtime.AddCleanup(new(*byte), paceCollector, struct{}{})
}

// spareThread lets Go run one thread more than there are workers, so that clients
// are answered while every worker is busy.
func spareThread(settings *conf.Settings) error {
	cores := runtime.GOMAXPROCS(0)
	workers := cmp.Or(conf.Workers.Get(settings), cores)
	runtime.GOMAXPROCS(max(cores, workers+1))
	return settings.Set(conf.Workers.Name, strconv.Itoa(workers))
}
