package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	linkEvery   = 5 * time.Second
	linkWarning = "reports may not be linked to the app's tables; this is looked at again while serve runs"
)

// keepLinked adds the foreign keys to the app's tables as they appear.
func keepLinked(ctx context.Context, db *store.Store, log *slog.Logger) {
	wait := linkEvery
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		attempt, cancel := context.WithTimeout(ctx, linkEvery)
		err := db.Link(attempt)
		outage := attempt.Err() != nil || store.Away(err) // the health check reports that
		cancel()
		if err == nil || outage {
			wait = linkEvery
			continue
		}
		log.Warn(linkWarning, "cause", err)
		wait = min(2*wait, time.Hour)
	}
}
