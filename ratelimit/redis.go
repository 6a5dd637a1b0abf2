package ratelimit

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

const (
	// patience is the most that a report waits for Redis.
	patience = 250 * time.Millisecond
	// A probe has longer, as it opens the first connection.
	probeEvery, probeTimeout = time.Second, time.Second
	// The braces put all keys in one slot, as a script needs in cluster mode.
	probeKey  = "rate:clienterrors:{bucket}"
	keyPrefix = probeKey + ":"
)

// silenceDriver stops a line on stderr for every failed dial; note logs the change.
var silenceDriver = sync.OnceFunc(logging.Disable)

// Redis shares each bucket between processes.
//
// The local bucket is kept no fuller than the shared one. So it carries on from
// there when Redis fails, a Redis that comes back empty hands out no new burst,
// and a flooding user is refused without a call.
type Redis struct {
	local     *Memory
	client    *redis.Client
	perToken  time.Duration
	log       *slog.Logger
	patience  time.Duration
	away      atomic.Bool
	fallbacks prometheus.Counter

	mu       sync.Mutex
	open     *call // the call that still takes keys, if any
	lastDone <-chan struct{}
}

// NewRedis returns a limiter at local's rate, which must then be Run. It fails
// on a wrong URL, password or kind of server, but not when Redis is away.
func NewRedis(ctx context.Context, url string, local *Memory, log *slog.Logger, metrics prometheus.Registerer) (*Redis, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	silenceDriver()
	// A retried call could take a second token, and the local bucket is quicker.
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DialTimeout = true, -1, 1, probeTimeout
	r := &Redis{
		local: local, client: redis.NewClient(options), log: log, patience: patience,
		perToken: max(time.Minute/time.Duration(local.perMinute), time.Microsecond).Truncate(time.Microsecond),
	}
	if err := r.checkServer(ctx); err != nil {
		_ = r.client.Close()
		return nil, err
	}
	r.fallbacks = promauto.With(metrics).NewCounter(prometheus.CounterOpts{
		Name: "clienterrors_ratelimit_fallbacks_total", Help: "Reports let through by the local bucket alone, as Redis was away or slow.",
	})
	promauto.With(metrics).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "clienterrors_ratelimit_redis_up", Help: "1 while buckets are shared through Redis, 0 while each replica limits alone.",
	}, func() float64 {
		if r.away.Load() {
			return 0
		}
		return 1
	})
	return r, nil
}

// Allow is as that of Memory, on the shared bucket.
func (r *Redis) Allow(key string) (ok bool, retryAfter time.Duration) {
	if ok, retryAfter = r.local.Allow(key); !ok {
		return false, retryAfter
	}
	if !r.away.Load() {
		switch fullIn, answered := r.share(keyPrefix + key); {
		case answered && fullIn <= time.Minute:
			r.local.follow(key, fullIn, false)
			return true, 0
		case answered:
			r.local.follow(key, fullIn-r.perToken, true)
			return false, fullIn - time.Minute
		}
	}
	r.fallbacks.Inc()
	return true, 0
}

// Refund gives a token back to the local bucket and to the shared one.
func (r *Redis) Refund(key string) {
	r.local.Refund(key)
	if r.away.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.patience)
	defer cancel()
	if err := refundScript.Run(ctx, r.client, []string{keyPrefix + key}, r.perToken.Microseconds()).Err(); err != nil {
		r.note(err)
	}
}

// Run watches Redis until ctx ends, so that no report waits to learn whether it
// is back. It runs the local limiter too, and closes the connections at the end.
func (r *Redis) Run(ctx context.Context) {
	defer r.client.Close()
	go r.local.Run(ctx)
	for tick := time.Tick(probeEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			r.probe(ctx)
		}
	}
}

// probe takes a token, since a Redis that is full or read-only still answers PING.
func (r *Redis) probe(ctx context.Context) {
	attempt, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if _, err := r.take(attempt, probeKey); ctx.Err() == nil {
		r.note(err)
	}
}

func (r *Redis) note(failure error) {
	switch wasAway := r.away.Swap(failure != nil); {
	case failure != nil && !wasAway:
		r.log.Warn("CLIENTERRORS_REDIS_URL is failing or slow; this replica limits alone", "cause", failure)
	case failure == nil && wasAway:
		r.log.Info("CLIENTERRORS_REDIS_URL answers again")
	}
}
