package webhook

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/health"
)

const (
	// readingAge is the most that a health reading lags. Until an announcement
	// is that old, a replica that disagrees with it may only be behind.
	readingAge = 5 * time.Second
	// calmFor is how long a count just under the threshold must stay there to be
	// a recovery.
	calmFor = 10 * time.Minute
)

// announceHealth queues an event if the health is not what seen last announced.
func (s *Sender) announceHealth(ctx context.Context, seen Outbox) error {
	result := s.health()
	if result.Status != health.Up || s.calmSince.IsZero() {
		s.calmSince = seen.Now
	}
	changed := result.Status == health.Degraded
	if seen.Degraded {
		changed = result.Status == health.Up && (wellUnder(result) || seen.Now.Sub(s.calmSince) >= calmFor)
	}
	if !changed || seen.Now.Sub(seen.ChangedAt) <= readingAge {
		return nil
	}
	return s.store.AnnounceHealth(ctx, seen, result)
}

// wellUnder means a quarter under the threshold, and by more than one report.
func wellUnder(r health.Result) bool {
	return r.LastHour <= max(0, min(r.WarnAt*3/4, r.WarnAt-2))
}
