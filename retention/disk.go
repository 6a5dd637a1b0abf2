package retention

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	megabyte = 1 << 20
	// maxMargin bounds the space that is kept free beyond the write-ahead log's own.
	maxMargin = 768 * megabyte
	// PostgreSQL may keep one segment of WAL more than max_wal_size.
	walSegment = 16 * megabyte

	reclaimEvery      = time.Second
	reclaimRetryAfter = 5 * time.Second
)

// Disk is the file system that holds the built-in database. It prints as a path.
type Disk interface {
	FreeSpace() (int64, error)
	// WALSize is the space that the write-ahead log (WAL) takes now.
	WALSize() int64
}

// DiskGuard refuses reports while the disk is nearly full. PostgreSQL dies if
// its WAL finds no room, and deleting writes WAL too, so the guard keeps a
// reserve free: what the WAL may still grow by, and a margin.
//
// Deleting reports seldom gives space back to the disk. It leaves room inside
// the table, once that is vacuumed. So after a deletion the guard vacuums, and
// takes reports again for as long as the table does not grow.
type DiskGuard struct {
	db             *store.Store
	disk           Disk
	log            *slog.Logger
	maxWAL, margin int64

	mu sync.Mutex
	// low is set while less than the reserve is free, and refusing while reports are refused.
	low, refusing bool
	// sizeLimit is the table's size at the last vacuum, or 0 once it has grown past that.
	sizeLimit int64
}

// NewDiskGuard returns a guard for the disk that db is on, and adds its metrics to reg.
func NewDiskGuard(ctx context.Context, db *store.Store, disk Disk, log *slog.Logger, reg prometheus.Registerer) (*DiskGuard, error) {
	g := &DiskGuard{db: db, disk: disk, log: log}
	if err := db.Pool.QueryRow(ctx, `SELECT pg_size_bytes(current_setting('max_wal_size'))`).Scan(&g.maxWAL); err != nil {
		return nil, fmt.Errorf("reading max_wal_size: %w", err)
	}
	g.margin = min(g.maxWAL*3/4, maxMargin)
	g.maxWAL += walSegment

	promauto.With(reg).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "clienterrors_disk_free_bytes", Help: "Free space on the built-in database's disk.",
	}, func() float64 {
		free, _ := disk.FreeSpace() // Check reports a failure
		return float64(free)
	})
	promauto.With(reg).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "clienterrors_disk_reserve_bytes", Help: "The free space below which the built-in database stops growing.",
	}, func() float64 { return float64(g.reserve()) })
	return g, nil
}

func (g *DiskGuard) reserve() int64 { return max(g.maxWAL-g.disk.WALSize(), 0) + g.margin }

// Check returns an error that wraps store.ErrDiskFull if no report may be stored
// now. It is called for every batch, and with ample space costs one system call.
func (g *DiskGuard) Check(ctx context.Context) error {
	free, err := g.disk.FreeSpace()
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.low && free >= g.maxWAL+g.margin {
		return nil
	}
	needed := g.reserve()
	if g.low {
		needed += g.margin / 8 // so that a disk at the line does not go back and forth
	}
	g.low = free < needed

	refuse := g.low
	// Room inside the table is of no use once half of the margin is gone too.
	if g.low && free >= needed-g.margin/2 {
		fits, err := g.tableHasRoom(ctx)
		if err != nil {
			return err
		}
		refuse = !fits
	}
	if refuse {
		err = fmt.Errorf("%w: %v has %d MB of space free, and needs %d MB. Add space, or lower "+
			"CLIENTERRORS_MAX_REPORTS or CLIENTERRORS_RETENTION_DAYS and sweep", store.ErrDiskFull, g.disk, free/megabyte, needed/megabyte)
	}
	if refuse && !g.refusing {
		g.log.Error("refusing reports until there is disk space", "cause", err)
	} else if !refuse && g.refusing {
		g.log.Info("there is disk space again, so reports are taken")
	}
	g.refusing = refuse
	return err
}

func (g *DiskGuard) tableHasRoom(ctx context.Context) (bool, error) {
	if g.sizeLimit == 0 {
		return false, nil
	}
	table, err := g.measureTable(ctx)
	if table.size > g.sizeLimit {
		g.sizeLimit = 0
	}
	return g.sizeLimit > 0, err
}

// tableStats are figures of the reports table.
type tableStats struct {
	// size includes the long values that are kept apart, but no index.
	size int64
	// deleted counts all rows that ever were, and dead those that no vacuum has removed yet.
	deleted, dead int64
}

func (g *DiskGuard) measureTable(ctx context.Context) (t tableStats, err error) {
	err = g.db.Pool.QueryRow(ctx, `
		SELECT pg_relation_size(oid) + coalesce(pg_relation_size(reltoastrelid), 0), pg_stat_get_tuples_deleted(oid), pg_stat_get_dead_tuples(oid)
		FROM pg_class WHERE oid = 'assistant_client_error'::regclass`).Scan(&t.size, &t.deleted, &t.dead)
	if err != nil {
		return t, fmt.Errorf("measuring the reports table: %w", err)
	}
	return t, nil
}

// Run makes the space of deleted reports usable while reports are refused, until ctx ends.
func (g *DiskGuard) Run(ctx context.Context) {
	var reclaimed int64 // how many reports had ever been deleted at the last vacuum
	repeat(ctx, func() time.Duration {
		g.mu.Lock()
		refusing := g.refusing
		g.mu.Unlock()
		if !refusing {
			return reclaimEvery
		}
		table, err := g.measureTable(ctx)
		if err == nil && table.deleted != reclaimed {
			err = g.reclaim(ctx, table.size)
		}
		if err != nil {
			if ctx.Err() == nil {
				g.log.Warn("the space of deleted reports cannot be used yet", "cause", err)
			}
			return reclaimRetryAfter
		}
		reclaimed = table.deleted
		return reclaimEvery
	})
}

// reclaim vacuums, and then lets the table fill up to the size that it had.
func (g *DiskGuard) reclaim(ctx context.Context, size int64) error {
	// The checkpoint removes the WAL that deleting and vacuuming have added.
	for _, statement := range []string{"VACUUM", "CHECKPOINT"} {
		if _, err := g.db.Pool.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	if table, err := g.measureTable(ctx); err != nil {
		return err
	} else if table.dead > 0 {
		return errors.New("a transaction that is still open may need them")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sizeLimit = size
	return nil
}
