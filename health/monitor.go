// Package health turns the last hour's volume of reports into a status.
package health

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// CheckName names the one check in /health and in the metrics.
const CheckName = "assistant.client-errors"

const (
	// exactUpTo bounds the cost of counting, unless the threshold is higher.
	exactUpTo    = 100_000
	refreshEvery = 2 * time.Second
	queryTimeout = 3 * time.Second
	// maxAge is how long a reading is believed.
	maxAge = 5 * time.Second
)

// Status is the state of the check.
type Status string

// The states of the check.
const (
	Up       Status = "UP"
	Degraded Status = "DEGRADED"
	Unknown  Status = "UNKNOWN"
)

// Result is the check, as /health shows it.
type Result struct {
	Status   Status `json:"status"`
	Message  string `json:"message"`
	LastHour int    `json:"lastHour"`
	WarnAt   int    `json:"warnAt"`
	// Capped says that counting stopped at LastHour, and there are more.
	Capped bool `json:"-"`
}

// Vitals are what the database knows of the service's health.
type Vitals struct {
	// LastHour counts the last hour's reports, less those of ignored groups. Thinned ones are included.
	LastHour int
	// LastSweep is zero if no sweep has finished.
	LastSweep time.Time
}

// Source reads the vitals, and may stop counting at limit reports.
type Source interface {
	Vitals(ctx context.Context, limit int) (Vitals, error)
}

// Config sets up a Monitor.
type Config struct {
	Source Source
	// WarnAt is the hourly count at which the check turns Degraded.
	WarnAt        int
	WritesFailing func() bool
	Now           func() time.Time
	Log           *slog.Logger
}

// Monitor keeps a recent reading, so that any number of callers cost the
// database one query.
type Monitor struct {
	config     Config
	refreshing sync.Mutex
	latest     atomic.Pointer[reading]
}

type reading struct {
	Vitals // the last that could be read
	at     time.Time
	err    error
}

// NewMonitor returns a Monitor that is Unknown until its first Refresh.
func NewMonitor(config Config) *Monitor {
	m := &Monitor{config: config}
	m.latest.Store(&reading{})
	return m
}

// Run refreshes the reading until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	ticker := time.NewTicker(refreshEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			m.Refresh(ctx)
		}
	}
}

// Refresh takes a new reading.
func (m *Monitor) Refresh(ctx context.Context) {
	m.refreshing.Lock()
	defer m.refreshing.Unlock()
	queryCtx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()

	previous, at := m.latest.Load(), m.config.Now()
	vitals, err := m.config.Source.Vitals(queryCtx, m.exactUpTo()+1)
	switch {
	case ctx.Err() != nil:
		return
	case err != nil:
		vitals = previous.Vitals
		if previous.err == nil {
			m.config.Log.Error("the database is not taking reports", "cause", err)
		}
	case previous.err != nil:
		m.config.Log.Info("the database is back")
	}
	m.latest.Store(&reading{vitals, at, err})
}

// Ready reports whether the database was lately able to take reports.
func (m *Monitor) Ready() bool { return m.believed(m.latest.Load()) }

// Current returns the check's result. It never waits.
func (m *Monitor) Current() Result {
	r := m.latest.Load()
	result := Result{Status: Up, LastHour: min(r.LastHour, m.exactUpTo()), WarnAt: m.config.WarnAt}
	switch {
	case errors.Is(r.err, store.ErrDiskFull):
		result.Status, result.Message = Unknown, "reports are refused, since the database's disk is nearly out of space"
		return result
	case !m.believed(r):
		result.Status, result.Message = Unknown, "the database cannot be asked, or does not take writes"
		return result
	case m.config.WritesFailing():
		result.Status, result.Message = Unknown, "reports are failing to be stored"
		return result
	case r.LastHour > result.LastHour:
		result.Capped = true
		result.Message = fmt.Sprintf("at least %d client errors reported in the last hour", result.LastHour)
	case r.LastHour == 1:
		result.Message = "1 client error reported in the last hour"
	default:
		result.Message = fmt.Sprintf("%d client errors reported in the last hour", r.LastHour)
	}
	if r.LastHour >= m.config.WarnAt {
		result.Status = Degraded
	}
	return result
}

func (m *Monitor) believed(r *reading) bool {
	return r.err == nil && m.config.Now().Sub(r.at) <= maxAge
}

func (m *Monitor) exactUpTo() int { return max(exactUpTo, m.config.WarnAt) }
