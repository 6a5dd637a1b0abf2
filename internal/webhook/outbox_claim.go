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
	// ID is the same in every attempt.
	ID   string
	Type EventType
	// GroupID is 0 unless the event is about one group.
	GroupID int64
	// Data holds ids and figures, and never reported text.
	Data      json.RawMessage
	CreatedAt time.Time
	// Attempt counts from 1.
	Attempt int
}

// EventOutcome is the final state of an event.
type EventOutcome string

// The final states of an event. It is obsolete when its group is gone.
const (
	EventDelivered EventOutcome = "delivered"
	EventObsolete  EventOutcome = "obsolete"
	EventFailed    EventOutcome = "failed"
)

// ClaimEvent leases the next due event, or returns store.ErrNotFound. An event that
// is neither finished nor postponed within the lease is due again. Health
// events are claimed strictly in order, as are summaries and those of one group.
// None is claimed for a URL that has answered 410.
func (s *Store) ClaimEvent(ctx context.Context, lease time.Duration, urlDigest []byte) (Event, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		UPDATE clienterrors_outbox SET due_at = now() + $1::interval, attempts = attempts + 1
		WHERE seq = (
			SELECT seq FROM clienterrors_outbox event
			WHERE outcome IS NULL AND due_at <= now() AND NOT EXISTS (SELECT FROM clienterrors_webhook WHERE gone_url = $2) AND NOT EXISTS (
				SELECT FROM clienterrors_outbox earlier
				WHERE earlier.outcome IS NULL AND earlier.seq < event.seq
				  AND earlier.group_id IS NOT DISTINCT FROM event.group_id
				  AND (earlier.type = 'group.summary') = (event.type = 'group.summary'))
			ORDER BY type LIKE 'health.%' DESC, due_at, seq
			LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id::text, type, coalesce(group_id, 0), data, created_at, attempts`, lease, urlDigest)
	event, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Event])
	if errors.Is(err, pgx.ErrNoRows) {
		return event, store.ErrNotFound
	}
	return event, failedTo("claim an event", err)
}

// FinishEvent puts an event in its final state.
func (s *Store) FinishEvent(ctx context.Context, event Event, outcome EventOutcome) error {
	_, err := s.db.Pool.Exec(ctx, `
		UPDATE clienterrors_outbox SET outcome = $2, finished_at = now() WHERE id = $1 AND outcome IS NULL`, event.ID, outcome)
	return failedTo("finish an event", err)
}

// PostponeEvent makes an event due after wait, unless it has been claimed again.
func (s *Store) PostponeEvent(ctx context.Context, event Event, wait time.Duration) error {
	_, err := s.db.Pool.Exec(ctx, `
		UPDATE clienterrors_outbox SET due_at = now() + $3::interval WHERE id = $1 AND attempts = $2`, event.ID, event.Attempt, wait)
	return failedTo("postpone an event", err)
}
