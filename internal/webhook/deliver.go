package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	attemptTimeout = 10 * time.Second
	// lease is how soon the attempt of a dead replica is made again.
	lease                  = attemptTimeout + 5*time.Second
	firstWait, longestWait = time.Second, 5 * time.Minute
	// retried labels an attempt that leaves its event unfinished.
	retried = "retried"
)

// deliverDue sends events, one at a time, until none is due.
func (s *Sender) deliverDue(ctx context.Context) error {
	for s.active() {
		switch err := s.deliverNext(ctx); {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		}
	}
	return nil
}

func (s *Sender) deliverNext(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	event, err := s.store.ClaimEvent(ctx, lease, s.endpoint.digest)
	if err != nil {
		return err
	}
	var asked time.Duration
	body, err := s.body(ctx, event)
	if err == nil {
		asked, err = s.endpoint.post(ctx, event.ID, body)
	}

	// The result is recorded even at shutdown, so that nothing waits out the
	// lease or is sent twice.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	switch {
	case err == nil:
		return s.finish(ctx, event, EventDelivered)
	case errors.Is(err, store.ErrNotFound):
		return s.finish(ctx, event, EventObsolete)
	case errors.Is(err, errGone):
		s.stop()
		return errors.Join(s.store.MarkGone(ctx, s.endpoint.digest), s.finish(ctx, event, EventFailed))
	}
	wait := backOff(event.Attempt, asked)
	s.outcomes.WithLabelValues(retried).Inc()
	s.log.Warn("a webhook event was not delivered", "id", event.ID, "type", event.Type, "attempt", event.Attempt, "retryIn", wait.String(), "cause", err)
	return s.store.PostponeEvent(ctx, event, wait)
}

func (s *Sender) finish(ctx context.Context, event Event, outcome EventOutcome) error {
	s.outcomes.WithLabelValues(string(outcome)).Inc()
	return s.store.FinishEvent(ctx, event, outcome)
}

// backOff doubles with each attempt, and is at least what the receiver asked for.
func backOff(attempt int, asked time.Duration) time.Duration {
	return min(max(firstWait<<min(attempt-1, 16), asked), longestWait)
}
