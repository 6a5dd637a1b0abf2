package webhook

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

// EventType is the type of a webhook event.
type EventType string

// The types of webhook events.
const (
	GroupNew        EventType = "group.new"
	GroupRegressed  EventType = "group.regressed"
	GroupReopened   EventType = "group.reopened"
	GroupSpiking    EventType = "group.spiking"
	GroupSummary    EventType = "group.summary"
	HealthDegraded  EventType = "health.degraded"
	HealthRecovered EventType = "health.recovered"
	ReleaseWorse    EventType = "release.worse"
	Test            EventType = "test"
)

// Store is the outbox that all replicas share.
type Store struct{ db *store.Store }

// failedTo wraps an error with the step that failed, and passes nil on.
func failedTo(step string, err error) error {
	if err != nil {
		return fmt.Errorf("failed to %s: %w", step, err)
	}
	return nil
}

// OpenOutbox says that this replica has a route, so that events are queued.
func (s *Store) OpenOutbox(ctx context.Context) error {
	_, err := s.db.Pool.Exec(ctx, `
		INSERT INTO clienterrors_webhook DEFAULT VALUES ON CONFLICT (only_row) DO UPDATE SET seen_at = now()`)
	return failedTo("open the outbox", err)
}

// CloseOutbox stops the queueing of events and drops them all, unless some
// replica has called OpenOutbox within the last lapse.
func (s *Store) CloseOutbox(ctx context.Context, lapse time.Duration) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM clienterrors_webhook WHERE seen_at < now() - $1::interval`, lapse)
	batch.Queue(`DELETE FROM clienterrors_outbox WHERE NOT EXISTS (SELECT FROM clienterrors_webhook)`)
	batch.Queue(`DELETE FROM clienterrors_spike WHERE NOT EXISTS (SELECT FROM clienterrors_webhook)`)
	return failedTo("close the outbox", s.db.Pool.SendBatch(ctx, &batch).Close())
}

// TidyOutbox fails the events that are older than maxAge, whatever became of
// their sender, and returns their number. It deletes those that finished more
// than keep ago.
func (s *Store) TidyOutbox(ctx context.Context, maxAge, keep time.Duration) (failed int64, err error) {
	tag, err := s.db.Pool.Exec(ctx, `
		WITH forgotten AS (DELETE FROM clienterrors_outbox WHERE finished_at < now() - $2::interval)
		UPDATE clienterrors_outbox SET outcome = 'failed', finished_at = now()
		WHERE outcome IS NULL AND created_at < now() - $1::interval`, maxAge, keep)
	return tag.RowsAffected(), failedTo("tidy the outbox", err)
}

// Outbox is the state that all replicas' senders share.
type Outbox struct {
	// Degraded is the health that was last announced, at ChangedAt.
	Degraded  bool
	ChangedAt time.Time
	// Now is the database's time.
	Now time.Time
}

// Outbox reads the state of an open outbox.
func (s *Store) Outbox(ctx context.Context) (Outbox, error) {
	rows, _ := s.db.Pool.Query(ctx, `SELECT degraded, changed_at, now() FROM clienterrors_webhook`)
	outbox, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Outbox])
	return outbox, failedTo("read the outbox", err)
}

// AnnounceHealth queues the health event that is the opposite of seen, with
// data as JSON, unless another replica has done so since seen was read.
func (s *Store) AnnounceHealth(ctx context.Context, seen Outbox, data any) error {
	event := HealthDegraded
	if seen.Degraded {
		event = HealthRecovered
	}
	_, err := s.db.Pool.Exec(ctx, `
		WITH changed AS (
			UPDATE clienterrors_webhook SET degraded = NOT degraded, changed_at = now() WHERE changed_at = $1 RETURNING true
		)
		INSERT INTO clienterrors_outbox (type, data, due_at) SELECT $2, $3, now() FROM changed`, seen.ChangedAt, event, data)
	return failedTo("queue a health event", err)
}
