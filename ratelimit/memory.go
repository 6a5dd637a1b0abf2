// Package ratelimit gives each key a token bucket: a burst of perMinute,
// refilled evenly over a minute. Its limiters are safe for concurrent use.
package ratelimit

import (
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const forgetEvery = 5 * time.Second

// Memory keeps the buckets in this process.
//
// A bucket left alone for a minute is full, and so the same as none. Buckets
// live in two generations: use moves one to the young, and each minute the old
// is dropped whole. So nothing is scanned, and no bucket goes before it is full.
type Memory struct {
	perMinute int
	refill    rate.Limit
	now       func() time.Time

	mu           sync.Mutex
	young, old   map[string]*rate.Limiter
	turned, used time.Time
}

// NewMemory returns a limiter of perMinute, at least 1, on the clock now.
func NewMemory(perMinute int, now func() time.Time) *Memory {
	return &Memory{perMinute: perMinute, refill: rate.Limit(perMinute) / 60, now: now}
}

// Allow takes a token from key's bucket. When there is none it takes
// nothing, and says how long the next one will be.
func (m *Memory) Allow(key string) (ok bool, retryAfter time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	bucket := m.bucket(key, now)
	if bucket.AllowN(now, 1) {
		return true, 0
	}
	return false, time.Duration(math.Ceil((1 - bucket.TokensAt(now)) / float64(m.refill) * float64(time.Second)))
}

// Run gives memory back while no calls come, until ctx ends.
func (m *Memory) Run(ctx context.Context) {
	for tick := time.Tick(forgetEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			m.mu.Lock()
			m.forget(m.now())
			m.mu.Unlock()
		}
	}
}

// follow lowers key's bucket to the level of one that is full in fullIn. With
// raise, it sets that level whatever it was.
func (m *Memory) follow(key string, fullIn time.Duration, raise bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	level := rate.NewLimiter(m.refill, m.perMinute)
	level.AllowN(now.Add(min(fullIn-time.Minute, 0)), m.perMinute) // emptied then, it has that level now
	if own := m.bucket(key, now); raise || level.TokensAt(now) < own.TokensAt(now) {
		m.young[key] = level
	}
}

func (m *Memory) bucket(key string, now time.Time) *rate.Limiter {
	m.forget(now)
	m.used = now
	bucket := m.young[key]
	if bucket == nil {
		if bucket = m.old[key]; bucket == nil {
			bucket = rate.NewLimiter(m.refill, m.perMinute)
		}
		m.young[key] = bucket
	}
	return bucket
}

func (m *Memory) forget(now time.Time) {
	switch {
	case m.young == nil || now.Sub(m.used) >= time.Minute:
		m.old = nil
	case now.Sub(m.turned) >= time.Minute:
		m.old = m.young
	default:
		return
	}
	m.young, m.turned = map[string]*rate.Limiter{}, now
}

// Refund gives a token back to key's bucket.
func (m *Memory) Refund(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	m.bucket(key, now).AllowN(now, -1)
}
