package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redis/redis_rate/v10"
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
	keyPrefix                = "clienterrors:bucket:"
	probeKey                 = "clienterrors:probe"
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
	shared    *redis_rate.Limiter
	log       *slog.Logger
	patience  time.Duration
	away      atomic.Bool
	fallbacks prometheus.Counter
}

// NewRedis returns a limiter at local's rate, which must then be Run. It fails
// on a wrong URL or password, but not when Redis is away.
func NewRedis(ctx context.Context, url string, local *Memory, log *slog.Logger, metrics prometheus.Registerer) (*Redis, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	silenceDriver()
	// A retried call could take a second token, and the local bucket is quicker.
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DialTimeout = true, -1, 1, probeTimeout
	client := redis.NewClient(options)
	r := &Redis{local: local, client: client, shared: redis_rate.NewLimiter(client), log: log, patience: patience}
	_, err = r.take(ctx, probeKey, probeTimeout)
	if redis.IsAuthError(err) || redis.IsPermissionError(err) {
		_ = client.Close()
		return nil, fmt.Errorf("Redis refuses the user or password in CLIENTERRORS_REDIS_URL: %w", err)
	}
	r.note(err)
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

// CheckRedisURL returns what is wrong with url's form, if anything.
func CheckRedisURL(url string) error {
	_, err := parseURL(url)
	return err
}

func parseURL(url string) (*redis.Options, error) {
	options, err := redis.ParseURL(url)
	// The error may quote the password, and an unescaped one may pass for the host.
	if err != nil || strings.Contains(url, "@") && options.Username+options.Password == "" {
		return nil, errors.New("CLIENTERRORS_REDIS_URL is not a URL such as redis://:password@host:6379/0, rediss://… or unix:///path; percent-encode the password")
	}
	return options, nil
}

// Allow implements Limiter.
func (r *Redis) Allow(ctx context.Context, key string) (ok bool, retryAfter time.Duration) {
	if ok, retryAfter = r.local.Allow(ctx, key); !ok {
		return false, retryAfter
	}
	if !r.away.Load() {
		// A caller that hangs up says nothing about Redis.
		result, err := r.take(context.WithoutCancel(ctx), keyPrefix+key, r.patience)
		if err == nil {
			ok = result.Allowed > 0
			r.local.follow(key, result.ResetAfter, !ok)
			return ok, max(result.RetryAfter, 0)
		}
		r.note(err)
	}
	r.fallbacks.Inc()
	return true, 0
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
	if _, err := r.take(ctx, probeKey, probeTimeout); ctx.Err() == nil {
		r.note(err)
	}
}

func (r *Redis) take(ctx context.Context, key string, timeout time.Duration) (*redis_rate.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return r.shared.Allow(ctx, key, redis_rate.PerMinute(r.local.perMinute))
}

func (r *Redis) note(failure error) {
	switch wasAway := r.away.Swap(failure != nil); {
	case failure != nil && !wasAway:
		r.log.Warn("CLIENTERRORS_REDIS_URL is failing or slow; this replica limits alone", "cause", failure)
	case failure == nil && wasAway:
		r.log.Info("CLIENTERRORS_REDIS_URL answers again")
	}
}
