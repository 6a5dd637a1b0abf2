package grouping

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Thinning deletes reports, and keeps their counts by source and minute. One transaction
// deletes them, takes them out of the blocks and adds them to those counts, so no reader
// ever sees a figure change.

const (
	minutesPerHour        = 60
	microsecondsPerMinute = int64(time.Minute / time.Microsecond)
	// thinnedRows bounds the rows of counts that a transaction holds in memory, beyond those of one batch.
	thinnedRows = 5000
)

// thinning is the part of a transaction that deletes surplus reports.
type thinning struct {
	sources *sourceFinder
	// surplus has the ids of the reports to delete, and deleted those that the current batch has deleted. Both ascend.
	surplus, deleted []int64
	hours            map[thinnedKey]*thinnedHour
	reports          int64
}

// A thinnedKey names a row of clienterrors_thinned_hour.
type thinnedKey struct {
	source
	hour      int64
	anonymous bool
}

type thinnedHour struct {
	minutes [minutesPerHour]int32
	// users has the user of each report.
	users []int32
	span
}

// Thin deletes up to n reports, the oldest of the largest groups, and returns their number.
// The figures go on counting them. Each of the signatures keeps a report. Only one process may thin at a time.
func (e *Engine) Thin(ctx context.Context, n int64, signatures []int64) (thinned int64, err error) {
	// Until the figures are rebuilt, it is not known which groups are the largest.
	if rebuilding, err := Rebuilding(ctx, e.pool); rebuilding || err != nil {
		return 0, err
	}
	sources, err := e.newSourceFinder(ctx)
	if err != nil {
		return 0, fmt.Errorf("reading releases and merged groups: %w", err)
	}
	surplus, err := e.findSurplus(ctx, sources, signatures, n)
	if err != nil {
		return 0, err
	}
	for blocks := slices.Compact(collect.Pluck(surplus, block.Of)); len(blocks) > 0; {
		th := &thinning{sources: sources, surplus: surplus, hours: map[thinnedKey]*thinnedHour{}}
		err := e.write(ctx, func(t *transaction) (err error) {
			t.thinning = th
			blocks, err = t.count(ctx, blocks)
			return err
		})
		if err != nil {
			return thinned, fmt.Errorf("deleting reports past the cap: %w", err)
		}
		thinned += th.reports
	}
	return thinned, nil
}

// isFull reports whether the transaction should save its counts before it deletes more.
func (th *thinning) isFull() bool { return th != nil && len(th.hours) > thinnedRows }

// deleteSurplus passes over the reports that the app holds locked, since all grouping would wait for them.
func (b *batch) deleteSurplus(ctx context.Context) (err error) {
	th := b.thinning
	if th == nil {
		return nil
	}
	from, _ := slices.BinarySearch(th.surplus, b.blocks[0]<<block.Bits)
	to, _ := slices.BinarySearch(th.surplus, (b.blocks[len(b.blocks)-1]+1)<<block.Bits)
	th.deleted, err = store.Column[int64](ctx, b, `
		DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
			SELECT id FROM assistant_client_error WHERE id = ANY ((SELECT $1::bigint[])::bigint[]) FOR UPDATE SKIP LOCKED))
		RETURNING id::bigint`, th.surplus[from:to])
	slices.Sort(th.deleted)
	return err
}

// countThinned adds up the reports that the batch has deleted, as they were last counted.
func (b *batch) countThinned() {
	th := b.thinning
	if th == nil {
		return
	}
	th.reports += int64(len(th.deleted))
	for _, id := range th.deleted {
		if i, counted := findFact(b.counted, id); counted {
			f := &b.counted[i]
			h := collect.Entry(th.hours, thinnedKey{th.sources.of(f), f.Time / microsecondsPerHour, f.User == 0})
			h.minutes[f.Time/microsecondsPerMinute%minutesPerHour]++
			h.users = append(h.users, f.User)
			h.include(f)
		}
	}
}

// addThinned adds to one row of clienterrors_thinned_hour, and to its group's total. It also keeps
// the number of users that the group had before, unless that covers other groups that are merged into it.
const addThinned = `
	WITH n (group_id, anonymous, reports, users, first_seen, last_seen) AS (
		VALUES ($1::int, $2::bool, $3::bigint, $4::bigint, $5::timestamptz, $6::timestamptz)
	), hourly AS (
		INSERT INTO clienterrors_thinned_hour AS t
		SELECT group_id, $7, hashtextextended($8, 0), hashtextextended($9, 0), hashtextextended($10, 0),
			n.anonymous, n.reports, n.users, n.first_seen, n.last_seen, $11::int[]
		FROM n JOIN clienterrors_group ON id = group_id
		ON CONFLICT (group_id, hour, app_hash, environment_hash, version_hash, anonymous) DO UPDATE SET
			reports = t.reports + excluded.reports, users = greatest(t.users, excluded.users),
			first_seen = least(t.first_seen, excluded.first_seen), last_seen = greatest(t.last_seen, excluded.last_seen),
			minutes = CASE WHEN t.minutes IS NOT NULL THEN ARRAY(SELECT a + b FROM unnest(t.minutes, excluded.minutes) AS added (a, b)) END)
	INSERT INTO clienterrors_thinned_total AS t
	SELECT group_id, n.reports, CASE WHEN n.anonymous THEN n.reports ELSE 0 END, n.first_seen, n.last_seen,
		CASE WHEN $12 THEN greatest(g.users, n.users) ELSE n.users END, CASE WHEN $12 THEN g.first_seen ELSE n.first_seen END
	FROM n JOIN clienterrors_group g ON id = group_id
	ON CONFLICT (group_id) DO UPDATE SET
		reports = t.reports + excluded.reports, anonymous = t.anonymous + excluded.anonymous,
		first_seen = least(t.first_seen, excluded.first_seen), last_seen = greatest(t.last_seen, excluded.last_seen),
		users = greatest(t.users, excluded.users), users_since = CASE WHEN t.users > excluded.users THEN t.users_since ELSE excluded.users_since END,
		thinned_at = now()`

// saveThinned must run before the groups' totals are saved.
func (t *transaction) saveThinned(ctx context.Context) error {
	if t.thinning == nil {
		return nil
	}
	merged, err := store.Pairs[int32, bool](ctx, t, `
		SELECT DISTINCT unnest(ARRAY[id, merged_into]), true FROM clienterrors_group
		WHERE merged_into IS NOT NULL AND EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = id)`)
	if err != nil {
		return err
	}
	var statements pgx.Batch
	for key, h := range t.thinning.hours {
		origin, reports, users := t.thinning.sources.origins[key.origin], len(h.users), 0
		if !key.anonymous {
			slices.Sort(h.users)
			users = len(slices.Compact(h.users))
		}
		statements.Queue(addThinned, key.group, key.anonymous, reports, users, h.first.time(), h.last.time(),
			time.UnixMicro(key.hour*microsecondsPerHour), origin.App, origin.Environment, origin.Version, h.minutes[:], !merged[key.group])
	}
	return t.SendBatch(ctx, &statements).Close()
}

// ExpireThinned forgets the counts of the hours whose thinned reports were all created before cutoff.
func (e *Engine) ExpireThinned(ctx context.Context, cutoff time.Time) error {
	err := e.write(ctx, func(t *transaction) error {
		groups, err := store.Column[int32](ctx, t, `
			WITH expired AS (DELETE FROM clienterrors_thinned_hour WHERE last_seen < $1 RETURNING group_id)
			SELECT group_id FROM expired UNION SELECT group_id FROM clienterrors_thinned_total WHERE users_since < $1`, cutoff)
		if err != nil {
			return err
		}
		return t.exec(ctx, `
			WITH remaining AS (
				SELECT group_id, sum(reports) AS reports, coalesce(sum(reports) FILTER (WHERE anonymous), 0) AS anonymous,
					min(first_seen) AS first_seen, max(last_seen) AS last_seen, max(users) AS users
				FROM clienterrors_thinned_hour WHERE group_id = ANY ($1) GROUP BY group_id
			), emptied AS (
				DELETE FROM clienterrors_thinned_total WHERE group_id = ANY ($1) AND group_id NOT IN (SELECT group_id FROM remaining))
			UPDATE clienterrors_thinned_total t SET (reports, anonymous, first_seen, last_seen, users, users_since) =
				(r.reports, r.anonymous, r.first_seen, r.last_seen, r.users, r.first_seen)
			FROM remaining r WHERE t.group_id = r.group_id`, groups)
	})
	if err != nil {
		return fmt.Errorf("deleting old counts of thinned reports: %w", err)
	}
	return nil
}
