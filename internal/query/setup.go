package query

import (
	"context"
	"fmt"
)

// TestScope is the scope of the report that the console sends as a test.
const TestScope = "console.test"

// Setup says which steps of setting the service up have been taken.
type Setup struct {
	// HasReports is set once an app has sent a report, and HasMaps once a source map has been uploaded.
	HasReports, HasMaps bool
}

// Setup returns how far the service has been set up.
func (s *Service) Setup(ctx context.Context) (setup Setup, err error) {
	const fromAnApp = `SELECT EXISTS (SELECT FROM assistant_client_error WHERE scope <> $1)`
	if err := s.pool.QueryRow(ctx, fromAnApp, TestScope).Scan(&setup.HasReports); err != nil {
		return setup, fmt.Errorf("looking for an app's report: %w", err)
	}
	revision, err := s.maps.Revision(ctx)
	setup.HasMaps = revision > 0
	return setup, err
}
