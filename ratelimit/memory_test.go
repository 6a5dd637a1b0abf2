package ratelimit

import (
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/ingest"
)

func TestMemory(t *testing.T) {
	suite(t, func(_ *testing.T, perMinute int) (ingest.Limiter, func(time.Duration)) {
		var c clock
		return NewMemory(perMinute, c.now), c.advance
	})
}

func TestForgettingChangesNoAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c clock
		m, kept := NewMemory(30, c.now), map[string]*rate.Limiter{}
		for range 60 {
			c.advance(time.Duration(rapid.IntRange(0, 70).Draw(t, "seconds")) * time.Second)
			key := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key")
			if kept[key] == nil {
				kept[key] = rate.NewLimiter(0.5, 30)
			}
			for range rapid.IntRange(1, 35).Draw(t, "calls") {
				if ok, _ := m.Allow(key); ok != kept[key].AllowN(c.now(), 1) {
					t.Fatalf("got %v", ok)
				}
			}
		}
	})
}

func TestMemoryFollowsActiveUsers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := NewMemory(30, time.Now)
		go m.Run(t.Context())
		held := func() int {
			m.mu.Lock()
			defer m.mu.Unlock()
			return len(m.young) + len(m.old)
		}
		for user := range 600 { // a new one each second
			allowed(m, strconv.Itoa(user), 1)
			if n := held(); n > 120 {
				t.Fatalf("%d buckets held", n)
			}
			time.Sleep(time.Second)
		}
		time.Sleep(time.Minute + forgetEvery)
		if n := held(); n != 0 {
			t.Errorf("%d buckets held when idle", n)
		}
	})
}

// BenchmarkMillionUsers reports the heap that they take, what is left of it a
// minute later, and the time of the call that forgets them all.
func BenchmarkMillionUsers(b *testing.B) {
	const users = 1_000_000
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		var c clock
		m, before, began := NewMemory(30, c.now), heap(), time.Now()
		for user := range users {
			m.Allow("user-" + strconv.Itoa(user))
		}
		b.ReportMetric(float64(time.Since(began))/users, "ns/user")
		b.ReportMetric((heap()-before)/users, "B/user")
		c.advance(time.Minute)
		began = time.Now()
		m.Allow("late")
		b.ReportMetric(float64(time.Since(began)), "ns-to-forget")
		b.ReportMetric(max(heap()-before, 0), "B-left")
		runtime.KeepAlive(m)
	}
}

func BenchmarkMemory(b *testing.B) { benchmark(b, NewMemory(1_000_000, time.Now)) }

func benchmark(b *testing.B, l ingest.Limiter) {
	keys := make([]string, 5000)
	for i := range keys {
		keys[i] = "user-" + strconv.Itoa(i)
	}
	b.ReportAllocs()
	b.SetParallelism(32)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for i := 0; pb.Next(); i++ {
			l.Allow(keys[i%len(keys)])
		}
	})
}
