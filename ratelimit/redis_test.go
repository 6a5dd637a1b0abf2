package ratelimit

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// replica's local clock stands still, and its probes are the test's to make.
func replica(t testing.TB, url string, perMinute int, c *clock) *Redis {
	t.Helper()
	r, err := NewRedis(t.Context(), url, NewMemory(perMinute, c.now), slog.New(slog.DiscardHandler), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.client.Close() })
	r.patience = testkit.Patience // a busy machine is not a slow Redis
	return r
}

func joined(t testing.TB, url string, perMinute int, c *clock) *Redis {
	r := replica(t, url, perMinute, c)
	rejoin(t, r)
	return r
}

func rejoin(t testing.TB, r *Redis) {
	testkit.Eventually(t, func() error {
		if r.probe(t.Context()); r.away.Load() {
			return errors.New("still away")
		}
		return nil
	})
}

func TestRedis(t *testing.T) {
	server := testkit.Redis(t)
	suite(t, func(t *testing.T, perMinute int) (Limiter, func(time.Duration)) {
		var c clock
		a, b := joined(t, server.URL, perMinute, &c), joined(t, server.URL, perMinute, &c)
		t.Cleanup(func() {
			if n := testutil.ToFloat64(a.fallbacks) + testutil.ToFloat64(b.fallbacks); n > 0 {
				t.Errorf("%v fallbacks", n)
			}
		})
		a.client.FlushAll(t.Context())
		return &balancer{replicas: []Limiter{a, b}}, func(d time.Duration) {
			c.advance(d)
			// Each key holds the time at which its bucket is full.
			for _, key := range a.client.Keys(t.Context(), "*bucket*").Val() {
				a.client.IncrByFloat(t.Context(), key, -d.Seconds())
			}
		}
	})
}

func TestRedisAwayFromTheStart(t *testing.T) {
	suite(t, func(t *testing.T, perMinute int) (Limiter, func(time.Duration)) {
		var c clock
		return replica(t, "redis://"+testkit.FreeAddr(t), perMinute, &c), c.advance
	})
}

func TestTheLocalBucketCarriesOnFromTheSharedOne(t *testing.T) {
	for name, fail := range map[string]func(*testkit.RedisServer, *Redis){
		"killed": func(s *testkit.RedisServer, _ *Redis) { s.Stop() },
		"frozen": func(s *testkit.RedisServer, r *Redis) { s.Freeze(); r.patience = patience },
		"full":   func(_ *testkit.RedisServer, r *Redis) { r.client.ConfigSet(t.Context(), "maxmemory", "1") },
	} {
		t.Run(name, func(t *testing.T) {
			server := testkit.Redis(t)
			a, b := joined(t, server.URL, 5, &clock{}), joined(t, server.URL, 5, &clock{})
			expectAllowed(t, a, "ada", 2, 2)
			expectAllowed(t, b, "ada", 1, 1)
			fail(server, b)
			expectAllowed(t, b, "ada", 10, 2)
			b.patience = time.Hour // no further call may wait for Redis
			expectAllowed(t, b, "bob", 10, 5)
			b.probe(t.Context())
			if n := testutil.ToFloat64(b.fallbacks); n != 7 || !b.away.Load() {
				t.Errorf("%v fallbacks, away: %v", n, b.away.Load())
			}
		})
	}
}

func TestRedisComesBackEmpty(t *testing.T) {
	server := testkit.Redis(t)
	a, b := joined(t, server.URL, 5, &clock{}), joined(t, server.URL, 5, &clock{})
	expectAllowed(t, a, "ada", 5, 5)
	server.Stop()
	a.probe(t.Context())
	server.Start()
	rejoin(t, a)
	rejoin(t, b)
	expectAllowed(t, a, "ada", 5, 0)
	expectAllowed(t, a, "bob", 3, 3)
	expectAllowed(t, b, "bob", 3, 2)
	for _, key := range a.client.Keys(t.Context(), "*bucket*").Val() {
		if ttl := a.client.TTL(t.Context(), key).Val(); ttl <= 0 || ttl > time.Minute {
			t.Errorf("%s expires in %v", key, ttl)
		}
	}
}

func TestAWrongRedisURLIsNamedButNotQuoted(t *testing.T) {
	server := testkit.Redis(t)
	joined(t, server.URL, 5, &clock{}).client.ConfigSet(t.Context(), "requirepass", "right")
	addr := strings.TrimPrefix(server.URL, "redis://")
	joined(t, "redis://:right@"+addr, 5, &clock{})
	for _, url := range []string{addr, server.URL, "redis://:hunter2@" + addr, "redis://:hunter2%@" + addr, "redis://:" + "1#hunter2@" + addr, "http://:hunter2@" + addr} {
		_, err := NewRedis(t.Context(), url, NewMemory(5, time.Now), slog.Default(), nil)
		if err == nil || !strings.Contains(err.Error(), "CLIENTERRORS_REDIS_URL") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func BenchmarkRedis(b *testing.B) {
	r := joined(b, testkit.Redis(b).URL, 1_000_000, &clock{})
	r.local.now = time.Now
	benchmark(b, r)
}
