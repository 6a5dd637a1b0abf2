package grouping

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// maxStillHitVersions bounds the versions that a StillHit names.
const maxStillHitVersions = 5

// StillHit says why a group stays resolved although it has had reports since.
type StillHit struct {
	// Versions are the latest of the releases that those reports come from.
	Versions []string  `json:"versions"`
	LastSeen time.Time `json:"lastSeen"`
	// Explanation gives the reason, and what would reopen the group, in whole sentences.
	Explanation string `json:"explanation"`
}

// ReadStillHit returns nil unless a group is resolved and has had reports since.
func ReadStillHit(ctx context.Context, q store.Querier, group int32) (*StillHit, error) {
	groups, err := readGroups(ctx, q, `id = $1 AND status = 'resolved' AND last_seen > status_date`, group)
	if len(groups) == 0 {
		return nil, err
	}
	g := groups[0]
	sightings, err := readSightings(ctx, q, []int32{group})
	if err != nil {
		return nil, fmt.Errorf("reading the releases of a resolved group: %w", err)
	}
	releases := releasesOf(sightings[group])
	markSuperseded(releases, g.Date)

	var hit StillHit
	for _, r := range releases {
		for _, s := range r.sightings {
			if s.Deleted || !s.LastSeen.After(g.Date) {
				continue
			}
			if s.LastSeen.After(hit.LastSeen) {
				hit.LastSeen = s.LastSeen.UTC()
			}
			if len(hit.Versions) < maxStillHitVersions && !slices.Contains(hit.Versions, s.Version) {
				hit.Versions = append(hit.Versions, s.Version)
			}
		}
	}
	if hit.Versions == nil {
		return nil, nil
	}
	hit.Explanation = fmt.Sprintf("The reports since it was resolved come from old releases (%s), as when a tab is left open. %s",
		strings.Join(hit.Versions, ", "), whatReopens(g, releases))
	return &hit, nil
}

func whatReopens(g *groupRow, releases []*sightedRelease) string {
	if g.ResolvedIn != "" {
		return fmt.Sprintf("It was resolved in %s, and reopens with a report from that release or a later one.", g.ResolvedIn)
	}
	latest := slices.IndexFunc(releases, func(r *sightedRelease) bool { return r.hadBug })
	if latest < 0 || releases[latest].deleted {
		return "It reopens with a report from a release later than all that had the bug."
	}
	return fmt.Sprintf("The latest release that had the bug is %s, so it reopens with a later release, or a new build of that one.", releases[latest].Version)
}
