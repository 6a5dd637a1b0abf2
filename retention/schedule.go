package retention

import (
	"context"
	"time"
)

// repeat calls step until ctx ends. Each call says how long to wait for the next.
func repeat(ctx context.Context, step func() (wait time.Duration)) {
	for again := true; again; {
		again = sleep(ctx, step())
	}
}

// sleep waits for d, and returns false if ctx has ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
