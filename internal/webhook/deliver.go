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

// deliverDue sends a route's events, one at a time, until none is due.
func (s *Sender) deliverDue(ctx context.Context, r *route) error {
	for !r.gone.Load() {
		switch err := s.deliverNext(ctx, r); {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		}
	}
	return nil
}

func (s *Sender) deliverNext(ctx context.Context, r *route) error {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	event, err := s.store.ClaimEvent(ctx, r, lease)
	if err != nil {
		return err
	}
	var asked time.Duration
	m, err := s.message(ctx, event)
	if err == nil {
		asked, err = r.send(ctx, m)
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
		s.stop(r)
		return errors.Join(s.store.MarkGone(ctx, r, r.digest()), s.finish(ctx, event, EventFailed))
	}
	wait := backOff(event.Attempt, asked)
	s.metrics.outcomes.WithLabelValues(retried).Inc()
	s.log.Warn("a webhook event was not delivered", "route", r.name, "id", event.ID, "type", event.Type, "attempt", event.Attempt, "retryIn", wait.String(), "cause", err)
	return s.store.PostponeEvent(ctx, event, wait)
}

func (s *Sender) finish(ctx context.Context, event Event, outcome EventOutcome) error {
	s.metrics.outcomes.WithLabelValues(string(outcome)).Inc()
	return s.store.FinishEvent(ctx, event, outcome)
}

// backOff doubles with each attempt, and is at least what the receiver asked for.
func backOff(attempt int, asked time.Duration) time.Duration {
	return min(max(firstWait<<min(attempt-1, 16), asked), longestWait)
}
