package ratelimit

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
)

// clock is a fake one.
type clock struct{ elapsed atomic.Int64 }

func (c *clock) now() time.Time          { return time.Unix(1e9, c.elapsed.Load()) }
func (c *clock) advance(d time.Duration) { c.elapsed.Add(int64(d)) }

// allowed counts how many of n calls get through.
func allowed(l ingest.Limiter, key string, n int) (count int) {
	for range n {
		if ok, _ := l.Allow(key); ok {
			count++
		}
	}
	return count
}

func expectAllowed(t *testing.T, l ingest.Limiter, key string, n, want int) {
	t.Helper()
	if got := allowed(l, key, n); got != want {
		t.Errorf("%d of %d allowed for %q, want %d", got, n, key, want)
	}
}

// suite holds for every Limiter. Redis's clock runs on by itself, so the rate
// is slow enough that no token comes unless the test lets time pass.
func suite(t *testing.T, open func(t *testing.T, perMinute int) (l ingest.Limiter, pass func(time.Duration))) {
	const perMinute, perToken = 4, 15 * time.Second

	t.Run("a burst for each key", func(t *testing.T) {
		l, _ := open(t, perMinute)
		for _, key := range []string{"ada", "Ada", "ada ", "", "probe", "名前 {a}*"} {
			expectAllowed(t, l, key, 10, perMinute)
		}
	})
	t.Run("a refund gives one token back, and none above the burst", func(t *testing.T) {
		l, _ := open(t, perMinute)
		for range 3 * perMinute {
			expectAllowed(t, l, "ada", 1, 1)
			l.Refund("ada")
		}
		l.Refund("ada")
		expectAllowed(t, l, "ada", 10, perMinute)
	})
	t.Run("refusals say how long and cost nothing", func(t *testing.T) {
		l, pass := open(t, perMinute)
		allowed(l, "ada", 100)
		ok, wait := l.Allow("ada")
		if ok || wait <= perToken/2 || wait > perToken {
			t.Fatalf("got %v, %v", ok, wait)
		}
		pass(wait + time.Millisecond)
		expectAllowed(t, l, "ada", 10, 1)
	})
	t.Run("an even refill up to the burst", func(t *testing.T) {
		l, pass := open(t, perMinute)
		allowed(l, "ada", perMinute)
		pass(2*perToken + time.Millisecond)
		expectAllowed(t, l, "ada", 10, 2)
		pass(time.Hour)
		expectAllowed(t, l, "ada", 10, perMinute)
	})
	t.Run("one a minute", func(t *testing.T) {
		l, _ := open(t, 1)
		expectAllowed(t, l, "ada", 3, 1)
	})
	t.Run("a very high limit", func(t *testing.T) {
		l, _ := open(t, 2_000_000_000)
		expectAllowed(t, l, "ada", 200, 200)
	})
	t.Run("concurrent callers", func(t *testing.T) {
		l, _ := open(t, perMinute)
		var total atomic.Int64
		var callers sync.WaitGroup
		for range 50 {
			callers.Go(func() { total.Add(int64(allowed(l, "ada", 2))) })
		}
		callers.Wait()
		if total.Load() != perMinute {
			t.Errorf("%d allowed", total.Load())
		}
	})
}

// balancer sends each call to the next replica.
type balancer struct {
	replicas []ingest.Limiter
	calls    atomic.Int64
}

func (b *balancer) Allow(key string) (bool, time.Duration) {
	return b.replicas[int(b.calls.Add(1))%len(b.replicas)].Allow(key)
}

// Refund goes to the replica that was asked last.
func (b *balancer) Refund(key string) { b.replicas[int(b.calls.Load())%len(b.replicas)].Refund(key) }
