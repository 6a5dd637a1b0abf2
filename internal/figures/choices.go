package figures

import (
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

const maxVersionChoices = 100

// Choices are the values to offer in filters. Each list is bounded.
type Choices struct {
	Apps, Environments []string
	// Versions has the latest first.
	Versions []string
}

// Choices returns the tracked apps and environments, and the versions of one app, or of all if that is "".
func (rd *Reader) Choices(ctx context.Context, app string) (c Choices, err error) {
	labels, err := store.Structs[grouping.Label](ctx, rd.pool, `SELECT kind, value FROM clienterrors_label ORDER BY value`)
	if err != nil {
		return c, fmt.Errorf("reading apps and environments: %w", err)
	}
	for _, l := range labels {
		if l.Kind == grouping.AppLabel {
			c.Apps = append(c.Apps, l.Value)
		} else {
			c.Environments = append(c.Environments, l.Value)
		}
	}
	releases, err := grouping.OrderedReleases(ctx, rd.pool, app)
	for _, r := range releases {
		if len(c.Versions) < maxVersionChoices && !slices.Contains(c.Versions, r.Version) {
			c.Versions = append(c.Versions, r.Version)
		}
	}
	return c, err
}
