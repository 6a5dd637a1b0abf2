package app

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	linkEvery   = 5 * time.Second
	linkWarning = "reports may not be linked to the app's tables; this is looked at again while serve runs"
)

// keepLinked adds the foreign keys to the app's tables as they appear.
func (s *service) keepLinked(ctx context.Context) {
	wait := linkEvery
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		attempt, cancel := context.WithTimeout(ctx, linkEvery)
		err := s.db.Link(attempt)
		outage := attempt.Err() != nil || store.Away(err) // the health check reports that
		cancel()
		if err == nil || outage {
			wait = linkEvery
			continue
		}
		s.Log.Warn(linkWarning, "cause", err)
		wait = min(2*wait, time.Hour)
	}
}
