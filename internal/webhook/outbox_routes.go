package webhook

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

// KeepRoutes says that this replica has these routes. It removes those that no replica has
// named for lapse, with their events, and returns how many of those were still to be sent.
func (s *Store) KeepRoutes(ctx context.Context, routes routeList, lapse time.Duration) (dropped int64, err error) {
	var batch pgx.Batch
	// Replicas lock the rows in one order, so that they cannot deadlock.
	for _, r := range slices.SortedFunc(slices.Values(routes), func(a, b *route) int { return strings.Compare(a.id, b.id) }) {
		batch.Queue(`
			INSERT INTO clienterrors_route (id, apps) VALUES ($1, $2)
			ON CONFLICT (id) DO UPDATE SET apps = excluded.apps, seen_at = now()`, r.id, r.apps)
	}
	if err := s.db.Pool.SendBatch(ctx, &batch).Close(); err != nil {
		return 0, failedTo("record the routes", err)
	}
	err = s.db.Pool.QueryRow(ctx, `
		WITH lapsed AS (
			DELETE FROM clienterrors_route
			WHERE id IN (SELECT id FROM clienterrors_route WHERE seen_at < now() - $1::interval FOR UPDATE SKIP LOCKED) RETURNING id
		), dropped AS (
			DELETE FROM clienterrors_outbox WHERE route IN (SELECT id FROM lapsed) RETURNING outcome
		)
		SELECT count(*) FROM dropped WHERE outcome IS NULL`, lapse).Scan(&dropped)
	return dropped, failedTo("remove the routes that have lapsed", err)
}

// MarkGone tells all replicas that the route's address with that digest has answered 410. A nil digest takes that back.
func (s *Store) MarkGone(ctx context.Context, r *route, digest []byte) error {
	_, err := s.db.Pool.Exec(ctx, `UPDATE clienterrors_route SET gone_url = $2 WHERE id = $1`, r.id, digest)
	return failedTo("record whether the URL is gone", err)
}

// A Backlog is what one route has still to be sent.
type Backlog struct {
	Pending int
	// Waited is the age of the oldest event.
	Waited time.Duration
	// Due is true if it is time to attempt any.
	Due bool
	// GoneURL is the digest of the address that has answered 410, if one has.
	GoneURL []byte
}

// Backlogs returns the backlog of each route, by its id.
func (s *Store) Backlogs(ctx context.Context) (map[string]Backlog, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		SELECT r.id, count(seq), coalesce(now() - min(created_at), '0'), coalesce(min(due_at) <= now(), false), gone_url
		FROM clienterrors_route r LEFT JOIN clienterrors_outbox ON route = r.id AND outcome IS NULL GROUP BY r.id`)
	var id string
	var b Backlog
	backlogs := map[string]Backlog{}
	_, err := pgx.ForEachRow(rows, []any{&id, &b.Pending, &b.Waited, &b.Due, &b.GoneURL}, func() error {
		backlogs[id] = b
		return nil
	})
	return backlogs, failedTo("read the routes' backlogs", err)
}

// copyToRoutes replaces each new event by a copy for each route that takes it.
// An event that belongs to no app goes only to the routes that take every event.
const copyToRoutes = `
	WITH event AS (DELETE FROM clienterrors_outbox WHERE route IS NULL AND outcome IS NULL RETURNING *)
	INSERT INTO clienterrors_outbox (route, id, type, group_id, data, created_at, due_at, attempts)
	SELECT r.id, event.id, type, group_id, data, created_at, due_at, attempts
	FROM event LEFT JOIN ` + grouping.GroupSummaries + ` g ON g.id = event.group_id
	JOIN clienterrors_route r ON r.apps IS NULL OR coalesce(g.app, data->>'app') = ANY (r.apps)
	ORDER BY seq`
