package ratelimit

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/redis/go-redis/v9"

	"github.com/clienterrors/clienterrors/ingest"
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
	suite(t, func(t *testing.T, perMinute int) (ingest.Limiter, func(time.Duration)) {
		var c clock
		a, b := joined(t, server.URL, perMinute, &c), joined(t, server.URL, perMinute, &c)
		t.Cleanup(func() {
			if n := testutil.ToFloat64(a.fallbacks) + testutil.ToFloat64(b.fallbacks); n > 0 {
				t.Errorf("%v fallbacks", n)
			}
		})
		a.client.FlushAll(t.Context())
		return &balancer{replicas: []ingest.Limiter{a, b}}, func(d time.Duration) {
			c.advance(d)
			// Each key holds the time at which its bucket is full.
			for _, key := range a.client.Keys(t.Context(), keyPrefix+"*").Val() {
				a.client.DecrBy(t.Context(), key, d.Microseconds())
			}
		}
	})
}

func TestRedisAwayFromTheStart(t *testing.T) {
	suite(t, func(t *testing.T, perMinute int) (ingest.Limiter, func(time.Duration)) {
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
	for _, key := range a.client.Keys(t.Context(), keyPrefix+"*").Val() {
		if ttl := a.client.TTL(t.Context(), key).Val(); ttl <= 0 || ttl > time.Minute {
			t.Errorf("%s expires in %v", key, ttl)
		}
	}
}

func TestAWrongRedisURLIsNamedButNotQuoted(t *testing.T) {
	server := testkit.Redis(t)
	joined(t, server.URL, 5, &clock{}).client.ConfigSet(t.Context(), "requirepass", "right")
	addr := strings.TrimPrefix(server.URL, "redis://")
	joined(t, "valkey://:right@"+addr, 5, &clock{})
	for _, url := range []string{addr, server.URL, "redis://:right@" + addr + "/99", "redis://:hunter2@" + addr, "redis://:hunter2%@" + addr, "redis://:" + "1#hunter2@" + addr, "http://:hunter2@" + addr} {
		_, err := NewRedis(t.Context(), url, NewMemory(5, time.Now), slog.Default(), nil)
		if err == nil || !strings.Contains(err.Error(), "CLIENTERRORS_REDIS_URL") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

// crowd makes n calls at once, for keys in turn, and counts those allowed for each.
func crowd(l ingest.Limiter, n int, keys ...string) map[string]int {
	var mu sync.Mutex
	var callers sync.WaitGroup
	counts := map[string]int{}
	for i := range n {
		callers.Go(func() {
			key := keys[i%len(keys)]
			got := allowed(l, key, 1)
			mu.Lock()
			defer mu.Unlock()
			counts[key] += got
		})
	}
	callers.Wait()
	return counts
}

func TestReportsThatShareACallGetTheirOwnAnswers(t *testing.T) {
	const perMinute, users = 7, 50 // more than fit in one call
	server := testkit.Redis(t)
	a, b := joined(t, server.URL, perMinute, &clock{}), joined(t, server.URL, perMinute, &clock{})
	var keys []string
	for i := range users {
		keys = append(keys, fmt.Sprint(i))
		allowed(a, keys[i], i%perMinute)
	}
	// With the last call held open, all of the crowd queues.
	held := make(chan struct{})
	b.lastDone = held
	counts := make(chan map[string]int)
	go func() { counts <- crowd(b, users*perMinute, keys...) }()
	testkit.Eventually(t, func() error {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.open == nil || len(b.open.keys) != users*perMinute-maxCallKeys {
			return errors.New("not all have queued")
		}
		return nil
	})
	close(held)
	got := <-counts
	for i, key := range keys {
		if want := perMinute - i%perMinute; got[key] != want {
			t.Errorf("%d allowed for user %s, want %d", got[key], key, want)
		}
	}
}

func TestACrowdOutlastsAFrozenRedis(t *testing.T) {
	const n = 4 * maxCallKeys
	server := testkit.Redis(t)
	r := joined(t, server.URL, n, &clock{})
	server.Freeze()
	r.patience = patience
	if got := crowd(r, n+1, "ada")["ada"]; got != n || testutil.ToFloat64(r.fallbacks) != n {
		t.Errorf("%d allowed, %v fallbacks", got, testutil.ToFloat64(r.fallbacks))
	}
}

// shard starts a cluster's node that holds a range of slots.
func shard(t *testing.T, from, to int) (client *redis.Client, meet []any) {
	addr := testkit.FreeAddr(t)
	host, port, _ := net.SplitHostPort(addr)
	_, bus, _ := net.SplitHostPort(testkit.FreeAddr(t))
	testkit.Start(t, nil, testkit.Program(t, "redis-server"), "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir(),
		"--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-require-full-coverage", "no").AwaitListening(addr)
	client = redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { _ = client.Close() })
	if err := client.ClusterAddSlotsRange(t.Context(), from, to).Err(); err != nil {
		t.Fatal(err)
	}
	return client, []any{"cluster", "meet", host, port, bus}
}

func TestClusterModeWorksWithOneShardAndIsRefusedWithMore(t *testing.T) {
	first, _ := shard(t, 1, 16383)
	url := "redis://" + first.Options().Addr
	if _, err := joined(t, url, 5, &clock{}).take(t.Context(), keyPrefix+"ada", keyPrefix+"{bob}"); err != nil {
		t.Error(err)
	}
	_, meet := shard(t, 0, 0)
	first.Do(t.Context(), meet...)
	testkit.Eventually(t, func() error {
		r, err := NewRedis(t.Context(), url, NewMemory(5, time.Now), slog.Default(), nil)
		if err == nil {
			_ = r.client.Close()
		} else if strings.Contains(err.Error(), "several shards") {
			return nil
		}
		return errors.Join(errors.New("not refused for its shards"), err)
	})
}

func BenchmarkRedis(b *testing.B) {
	r := joined(b, testkit.Redis(b).URL, 1_000_000, &clock{})
	r.local.now = time.Now
	benchmark(b, r)
}
