package sessions

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// repeatsWithin is how long a crash that is sent again counts once.
	repeatsWithin = 48 * time.Hour
	// maxRead bounds the releases of one answer. Those with the most callers are kept.
	maxRead = 2000

	// ignoredSignatures selects the signatures s whose reports count under an ignored group.
	ignoredSignatures = `SELECT signature FROM ` + grouping.SignatureGroups + ` s WHERE status = 'ignored'`

	// addCounts ends a statement that has defined the rows "added", and adds them to the table.
	// They are written in order, so that two replicas cannot deadlock.
	addCounts = `
		INSERT INTO clienterrors_session_hour AS h
		SELECT hour, app, environment, app_version, signature, sum(started), sum(crashed), bit_or(callers), min(first_seen)
		FROM added GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
		ON CONFLICT (hour, app, environment, app_version, signature) DO UPDATE SET
			started = h.started + excluded.started, crashed = h.crashed + excluded.crashed,
			callers = h.callers | excluded.callers, first_seen = least(h.first_seen, excluded.first_seen)`
)

// A batch is the counts of a few seconds. Its id is stored with them, so it can be written
// again when the outcome of a write is unknown.
type batch struct {
	id   int64
	rows map[rowKey]*rowCounts
}

// write adds the batch to the table in one statement, and empties it.
func (b *batch) write(ctx context.Context, db *store.Store) error {
	if len(b.rows) == 0 {
		return nil
	}
	if err := db.CheckSpace(ctx); err != nil {
		return err
	}
	keys := collect.Keys(b.rows)
	_, err := db.Pool.Exec(ctx, `
		WITH sent AS (
			SELECT *, coalesce(nullif(crash_id, 0), $1) AS id
			FROM unnest($2::bigint[], $3::timestamptz[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::bigint[], $9::bigint[], $10::bigint[], $11::timestamptz[])
			AS r (crash_id, hour, app, environment, app_version, signature, started, crashed, callers, first_seen)
		), fresh AS (
			INSERT INTO clienterrors_session_counted (id) SELECT DISTINCT id FROM sent ORDER BY id ON CONFLICT DO NOTHING RETURNING id
		), added AS (SELECT * FROM sent JOIN fresh USING (id))`+addCounts,
		b.id,
		collect.Pluck(keys, func(k rowKey) int64 { return k.crashID }),
		collect.Pluck(keys, func(k rowKey) time.Time { return k.hour }),
		collect.Pluck(keys, func(k rowKey) string { return k.App }),
		collect.Pluck(keys, func(k rowKey) string { return k.Environment }),
		collect.Pluck(keys, func(k rowKey) string { return k.Version }),
		collect.Pluck(keys, func(k rowKey) int64 { return k.signature }),
		collect.Pluck(keys, func(k rowKey) int64 { return b.rows[k].started }),
		collect.Pluck(keys, func(k rowKey) int64 { return b.rows[k].crashed }),
		collect.Pluck(keys, func(k rowKey) int64 { return int64(b.rows[k].callers) }),
		collect.Pluck(keys, func(k rowKey) time.Time { return b.rows[k].firstSeen }))
	if err == nil {
		b.rows = nil
	}
	return err
}

func readIgnored(ctx context.Context, q store.Querier) (collect.Set[int64], error) {
	return store.Pairs[int64, bool](ctx, q, `SELECT signature, true FROM (`+ignoredSignatures+` ORDER BY s.last_seen DESC LIMIT $1) latest`, maxSignatures)
}

// Expire deletes the counts of the hours that ended before cutoff.
func Expire(ctx context.Context, db *store.Store, cutoff time.Time) error {
	_, err := db.Pool.Exec(ctx, `
		WITH forgotten AS (DELETE FROM clienterrors_session_counted WHERE at < now() - $2::interval)
		DELETE FROM clienterrors_session_hour WHERE hour <= $1`, cutoff.Add(-time.Hour), repeatsWithin)
	if err != nil {
		return fmt.Errorf("deleting old counts of sessions: %w", err)
	}
	return nil
}

// Filter selects counts. A zero field selects all.
type Filter struct {
	Environments []string
	// These select each hour that overlaps them.
	Since, Until time.Time
}

func (f Filter) conditions(args ...any) store.Conditions {
	where := store.Conditions{Args: args}
	where.Add(len(f.Environments) > 0, "environment = ANY ($%d)", f.Environments)
	where.Add(!f.Since.IsZero(), "hour > $%d", f.Since.Add(-time.Hour))
	where.Add(!f.Until.IsZero(), "hour < $%d", f.Until)
	return where
}

// Totals are the sessions of one version of one app that meet a filter.
type Totals struct {
	App, Version string
	Counts
	Callers Callers
	// FirstSeen is when its first session came, and LastHour the hour of its latest.
	FirstSeen, LastHour time.Time
	// EverSince is FirstSeen whatever the filter.
	EverSince time.Time
}

// Read returns the totals of each release that has sessions. The crashes of ignored groups are left out.
func Read(ctx context.Context, q store.Querier, f Filter) ([]Totals, error) {
	where := f.conditions(maxRead)
	totals, err := store.Structs[Totals](ctx, q, `
		SELECT app, app_version, started, crashed, callers, first_seen, last_hour, ever_since FROM (
			SELECT app, app_version, sum(started)::bigint AS started, bit_or(callers) AS callers,
				coalesce(sum(crashed) FILTER (WHERE signature NOT IN (`+ignoredSignatures+`)), 0)::bigint AS crashed,
				min(first_seen) AS first_seen, max(hour) FILTER (WHERE started > 0) AS last_hour
			FROM clienterrors_session_hour WHERE `+where.SQL()+` GROUP BY 1, 2
		) filtered JOIN (
			SELECT app, app_version, min(first_seen) AS ever_since FROM clienterrors_session_hour GROUP BY 1, 2
		) ever USING (app, app_version)
		WHERE started > 0 ORDER BY bit_count(callers::bit(64)) DESC, last_hour DESC, 1, 2 LIMIT $1`, where.Args...)
	if err != nil {
		return nil, fmt.Errorf("reading the counts of sessions: %w", err)
	}
	return totals, nil
}

// Bucket is the sessions that one version of one app started in one step of time.
type Bucket struct {
	App, Version string
	Index        int
	Started      int64
}

// ReadBuckets divides the sessions that meet the filter into steps from start. It returns
// the buckets that are not empty, the fullest first if there are very many.
func ReadBuckets(ctx context.Context, q store.Querier, f Filter, start time.Time, step time.Duration) ([]Bucket, error) {
	where := f.conditions(start, step.Seconds(), 5*maxRead)
	buckets, err := store.Structs[Bucket](ctx, q, `
		SELECT app, app_version, floor(extract(epoch FROM hour - $1::timestamptz) / $2::float8)::int, sum(started)::bigint
		FROM clienterrors_session_hour WHERE signature = 0 AND hour >= $1 AND `+where.SQL()+` GROUP BY 1, 2, 3 ORDER BY 4 DESC LIMIT $3`, where.Args...)
	if err != nil {
		return nil, fmt.Errorf("reading sessions over time: %w", err)
	}
	return buckets, nil
}

// CallersByGroup returns, for each group, the callers whose sessions it crashed: in one
// version, or in all if that is "".
func CallersByGroup(ctx context.Context, q store.Querier, f Filter, version string) (map[int32]Callers, error) {
	where := f.conditions(version)
	callers, err := store.Pairs[int32, Callers](ctx, q, `
		SELECT group_id, bit_or(callers)
		FROM (SELECT signature, callers FROM clienterrors_session_hour WHERE $1 IN ('', app_version) AND `+where.SQL()+`) crashes
		JOIN `+grouping.SignatureGroups+` s USING (signature) GROUP BY 1`, where.Args...)
	if err != nil {
		return nil, fmt.Errorf("reading the sessions that groups crashed: %w", err)
	}
	return callers, nil
}

// CrashSignatures returns up to limit signatures of the reports that crashed sessions, those with the most crashes first.
func CrashSignatures(ctx context.Context, q store.Querier, limit int64) ([]int64, error) {
	signatures, err := store.Column[int64](ctx, q, `
		SELECT signature FROM clienterrors_session_hour WHERE signature <> 0 GROUP BY 1 ORDER BY sum(crashed) DESC, 1 LIMIT $1`, limit)
	if err != nil {
		return nil, fmt.Errorf("reading what has crashed sessions: %w", err)
	}
	return signatures, nil
}
