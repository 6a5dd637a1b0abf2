// Package ratelimit gives each key a token bucket: a burst of perMinute,
// refilled evenly over a minute.
package ratelimit

import (
	"context"
	"time"
)

// Limiter is safe for concurrent use.
type Limiter interface {
	// Allow takes a token from key's bucket. When there is none it takes
	// nothing, and says how long the next one will be.
	Allow(ctx context.Context, key string) (ok bool, retryAfter time.Duration)
}
