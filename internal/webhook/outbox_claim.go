package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Event is one attempt at a webhook event.
type Event struct {
	// Seq names one route's copy of the event.
	Seq int64
	// ID is the same in every attempt, and for every route.
	ID   string
	Type EventType
	// GroupID is 0 unless the event is about one group.
	GroupID int64
	// GroupIDs are the groups that a summary names.
	GroupIDs []int64
	// Data holds ids, figures and the names of releases, and no other reported text.
	Data      json.RawMessage
	CreatedAt time.Time
	// Attempt counts from 1.
	Attempt int
}

// EventOutcome is the final state of an event.
type EventOutcome string

// The final states of an event. It is obsolete when its group is gone or ignored.
const (
	EventDelivered EventOutcome = "delivered"
	EventObsolete  EventOutcome = "obsolete"
	EventFailed    EventOutcome = "failed"
)

// ClaimEvent leases a route's next due event, or returns store.ErrNotFound. An event that
// is neither finished nor postponed within the lease is due again. Health
// events are claimed strictly in order, as are summaries, verdicts and those of one group.
// None is claimed for a URL that has answered 410.
func (s *Store) ClaimEvent(ctx context.Context, r *route, lease time.Duration) (Event, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		UPDATE clienterrors_outbox SET due_at = now() + $1::interval, attempts = attempts + 1
		WHERE seq = (
			SELECT seq FROM clienterrors_outbox event
			WHERE route = $2 AND outcome IS NULL AND due_at <= now()
			  AND NOT EXISTS (SELECT FROM clienterrors_route WHERE id = $2 AND gone_url = $3) AND NOT EXISTS (
				SELECT FROM clienterrors_outbox earlier
				WHERE earlier.route = $2 AND earlier.outcome IS NULL AND earlier.seq < event.seq
				  AND earlier.group_id IS NOT DISTINCT FROM event.group_id
				  AND split_part(earlier.type, '.', 1) = split_part(event.type, '.', 1))
			ORDER BY type LIKE 'group.%', due_at, seq
			LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING seq, id::text, type, coalesce(group_id, 0), group_ids, data, created_at, attempts`, lease, r.id, r.digest())
	event, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Event])
	if errors.Is(err, pgx.ErrNoRows) {
		return event, store.ErrNotFound
	}
	return event, failedTo("claim an event", err)
}

// FinishEvent puts an event in its final state.
func (s *Store) FinishEvent(ctx context.Context, event Event, outcome EventOutcome) error {
	_, err := s.db.Pool.Exec(ctx, `
		UPDATE clienterrors_outbox SET outcome = $2, finished_at = now() WHERE seq = $1 AND outcome IS NULL`, event.Seq, outcome)
	return failedTo("finish an event", err)
}

// PostponeEvent makes an event due after wait, unless it has been claimed again.
func (s *Store) PostponeEvent(ctx context.Context, event Event, wait time.Duration) error {
	_, err := s.db.Pool.Exec(ctx, `
		UPDATE clienterrors_outbox SET due_at = now() + $3::interval WHERE seq = $1 AND attempts = $2`, event.Seq, event.Attempt, wait)
	return failedTo("postpone an event", err)
}
