package webhook

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
)

// A Trial is what became of a test alert on one route.
type Trial struct {
	Route string
	// Apps is nil for a route that gets every event.
	Apps []string
	// Err is nil if the receiver took the alert. It quotes no URL.
	Err error
}

// SendTest sends a test alert to the routes that get an app's events, or to all if app
// is "". It makes one attempt at each, and needs no database.
func (s RouteSettings) SendTest(ctx context.Context, app, consoleURL string) ([]*Trial, error) {
	routes, err := s.routes()
	var trials []*Trial
	var attempts sync.WaitGroup
	for _, r := range routes {
		if app != "" && !r.takes(app) {
			continue
		}
		trial := &Trial{Route: r.name, Apps: r.apps}
		trials = append(trials, trial)
		attempts.Go(func() {
			_, trial.Err = r.send(ctx, message{
				ID: uuid.NewString(), Type: Test, Timestamp: time.Now().UTC(), URL: consoleURL, Data: struct{}{},
				Headline: "This is a test alert from clienterrors. Nothing is wrong.",
			})
		})
	}
	attempts.Wait()
	return trials, err
}
