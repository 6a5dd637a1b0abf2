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
	for {
		switch err := s.deliverNext(ctx); {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil:
			return err
		}
	}
}

func (s *Sender) deliverNext(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	event, err := s.store.ClaimEvent(ctx, lease)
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
	outcome := EventDelivered
	if errors.Is(err, store.ErrNotFound) {
		outcome = EventObsolete
	} else if err != nil {
		wait := backOff(event.Attempt, asked)
		s.outcomes.WithLabelValues(retried).Inc()
		s.log.Warn("a webhook event was not delivered", "id", event.ID, "type", event.Type, "attempt", event.Attempt, "retryIn", wait.String(), "cause", err)
		return s.store.PostponeEvent(ctx, event, wait)
	}
	s.outcomes.WithLabelValues(string(outcome)).Inc()
	return s.store.FinishEvent(ctx, event, outcome)
}

// backOff doubles with each attempt, and is at least what the receiver asked for.
func backOff(attempt int, asked time.Duration) time.Duration {
	return min(max(firstWait<<min(attempt-1, 16), asked), longestWait)
}
