package sessions

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/wait"
)

const (
	saveEvery   = 2 * time.Second
	saveTimeout = 2 * time.Second
	// maxWaitingRows bounds the counts that wait while the database is away.
	maxWaitingRows = 10_000
)

// Config sets up a Counter.
type Config struct {
	Store   *store.Store
	Limit   Limit
	Now     func() time.Time
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// A Counter adds sessions up in memory, and saves the sums every few seconds. It is safe
// for concurrent use.
type Counter struct {
	config           Config
	counted, dropped prometheus.Counter
	ignored          atomic.Pointer[collect.Set[int64]]

	mu         sync.Mutex
	allowances allowances
	recent     recentIDs
	waiting    map[rowKey]*rowCounts
}

type rowKey struct {
	Release
	hour      time.Time
	signature int64
	// crashID is set for a crash that another replica may have counted.
	crashID int64
}

type rowCounts struct {
	started, crashed int64
	callers          Callers
	firstSeen        time.Time
}

// NewCounter returns a Counter, which saves nothing until Run is called.
func NewCounter(config Config) *Counter {
	outcomes := promauto.With(config.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "clienterrors_sessions_total", Help: "Sessions that started, by whether they were counted or over a limit.",
	}, []string{"outcome"})
	c := &Counter{
		config: config, counted: outcomes.WithLabelValues("counted"), dropped: outcomes.WithLabelValues("limited"),
		allowances: allowances{limit: config.Limit}, waiting: map[rowKey]*rowCounts{},
	}
	c.ignored.Store(&collect.Set[int64]{})
	return c
}

// Ignores reports whether a signature's group was ignored a moment ago. Its crashes do not count.
func (c *Counter) Ignores(signature int64) bool { return (*c.ignored.Load())[signature] }

// Add counts as much of an update as its caller's limit allows. Its Release must be scrubbed.
// The caller's name is only hashed. An update with no version counts for nothing.
func (c *Counter) Add(caller string, u Update) {
	if u.Version == "" {
		return
	}
	now, callerHash := c.config.Now(), hash("caller", caller)
	c.mu.Lock()
	defer c.mu.Unlock()
	if u = c.withoutRepeats(u); u.Started == 0 && u.Crashed == 0 {
		return
	}
	c.allowances.turnTo(now.Truncate(time.Hour))
	var granted Update
	if len(c.waiting) < maxWaitingRows {
		granted = c.allowances.grant(callerHash, u)
	}
	c.counted.Add(float64(granted.Started))
	c.dropped.Add(float64(u.Started - granted.Started))

	key := rowKey{Release: u.Release, hour: c.allowances.hour}
	if granted.Started > 0 {
		c.row(key, callerHash, now).started += granted.Started
	}
	if granted.Crashed > 0 {
		// Half of the room is kept for the sums, which need a row for each release alone.
		if key.signature = granted.Signature; u.ID != "" && len(c.waiting) < maxWaitingRows/2 {
			key.crashID = hash("crashed", u.ID)
		}
		c.row(key, callerHash, now).crashed += granted.Crashed
	}
}

// withoutRepeats removes a start or a crash that this replica has lately seen.
func (c *Counter) withoutRepeats(u Update) Update {
	if u.ID != "" && u.Started > 0 && !c.recent.add(hash("started", u.ID)) {
		u.Started = 0
	}
	if u.ID != "" && u.Crashed > 0 && !c.recent.add(hash("crashed", u.ID)) {
		u.Crashed = 0
	}
	return u
}

func (c *Counter) row(key rowKey, caller int64, now time.Time) *rowCounts {
	row := collect.Entry(c.waiting, key)
	if row.callers == 0 {
		row.firstSeen = now
	}
	row.callers |= bitOf(caller)
	return row
}

// Run saves the counts until ctx ends, and once more then. End it only after the last request.
func (c *Counter) Run(ctx context.Context) {
	var unsaved batch
	for failing := false; ctx.Err() == nil; {
		_ = wait.For(ctx, saveEvery)
		err := c.save(context.WithoutCancel(ctx), &unsaved)
		if err == nil && ctx.Err() == nil {
			c.refreshIgnored(ctx)
		}
		if err != nil && !failing {
			c.config.Log.Warn("the counts of sessions could not be saved, and wait in memory", "cause", err)
		}
		failing = err != nil
	}
}

// save writes the batch that failed last time, if there is one, and then all that is waiting.
func (c *Counter) save(ctx context.Context, unsaved *batch) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	if err := unsaved.write(ctx, c.config.Store); err != nil {
		return err
	}
	c.mu.Lock()
	*unsaved, c.waiting = batch{rand.Int64(), c.waiting}, map[rowKey]*rowCounts{}
	c.mu.Unlock()
	return unsaved.write(ctx, c.config.Store)
}

// refreshIgnored keeps the last list if it fails. Reading leaves out an ignored crash anyway.
func (c *Counter) refreshIgnored(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	if ignored, err := readIgnored(ctx, c.config.Store.Pool); err == nil {
		c.ignored.Store(&ignored)
	}
}
