package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow to smallHeap, by headroom, or by a third,
// whichever is most. No fixed GOGC will do: a low one collects a small heap all
// the time, and a high one multiplies a large heap. GOGC=200 is about as fast,
// but under load its peak passes 100 MB, where this stays below that.
const (
	smallHeap = 35 << 20
	headroom  = 10 << 20
)

// minThreads is the least GOMAXPROCS. The runtime looks at the network only when a
// thread runs out of work, so with two threads the database's answer to a commit
// waits behind every request that is being handled.
const minThreads = 4

// tuneRuntime applies the settings that the environment does not give.
func tuneRuntime() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < minThreads {
		runtime.GOMAXPROCS(minThreads)
	}
}

// paceCollector sets the goal of the next collection, now and after each one.
func paceCollector() {
	const leastHeap = 4 << 20 // the runtime scales its own minimum by GOGC too
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), leastHeap)
	goal := max(smallHeap, live+headroom, live+live/3)
	debug.SetGCPercent(int(100 * (goal - live) / live))
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector() }, struct{}{})
}
