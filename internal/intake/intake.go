// Package intake holds the handlers that take reports, and reads their bodies
// within a fixed amount of memory.
package intake

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/owner"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/web"
)

// Config sets up the Handlers.
type Config struct {
	Web            *web.Server
	Auth           *auth.Authenticator
	Marks          *owner.Marks
	Sessions       *sessions.Counter
	Pipeline       *ingest.Pipeline
	AllowAnonymous bool
	Metrics        prometheus.Registerer
	Now            func() time.Time
}

// Handlers take reports in each of the supported formats.
type Handlers struct {
	config  Config
	budget  *bodyBudget
	metrics *metrics
	// storedAt is when a report was last stored, in Unix nanoseconds.
	storedAt atomic.Int64
}

// New returns the Handlers.
func New(config Config) *Handlers {
	return &Handlers{config: config, budget: newBodyBudget(), metrics: newMetrics(config.Metrics)}
}
