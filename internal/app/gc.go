package app

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by headroom or by leastGrowth percent,
// whichever is more. No fixed GOGC will do: a low one collects a small heap all
// the time, and a high one multiplies a large heap.
const (
	headroom    = 22 << 20
	leastGrowth = 33
)

// paceCollector sets the next collection's goal, now and after each one.
func paceCollector() {
	const leastHeap = 4 << 20 // the runtime scales its own minimum by GOGC too
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastGrowth, int(100*headroom/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
