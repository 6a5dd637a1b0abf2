// Package figures answers questions about groups, reports and releases from the
// tables that package grouping keeps. It changes nothing.
package figures

import (
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

// Reader reads the figures. It is safe for concurrent use.
type Reader struct {
	pool              *pgxpool.Pool
	alertEnvironments grouping.AlertEnvironments

	// scanning bounds the scans that run at once, and so their memory.
	scanning *semaphore.Weighted
	started  time.Time
	rebuilt  atomic.Bool
	lastWeek atomic.Pointer[weekCounts]
}

// New returns a Reader.
func New(pool *pgxpool.Pool, alertEnvironments grouping.AlertEnvironments) *Reader {
	return &Reader{pool: pool, alertEnvironments: alertEnvironments, scanning: semaphore.NewWeighted(concurrentScans), started: time.Now()}
}
