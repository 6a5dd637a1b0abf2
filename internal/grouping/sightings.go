package grouping

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A sighting says that a group's bug was seen in a release. It comes from one of the
// group's signatures, or from a past release if its reports have been deleted.
type sighting struct {
	Signature int64
	// Deleted is set for a past release, whose Version holds no more than its number.
	Deleted          bool
	Version          string
	VersionHash      int64
	ReleaseFirstSeen time.Time
	// Since is when it was first seen, or when an upload brought it under its group.
	Since, LastSeen time.Time
	Build           []int64
}

const (
	// sightingColumns selects a sighting from the signature s, after joinRelease.
	sightingColumns = `s.signature, false, s.app_version, hashtextextended(s.app_version, 0), coalesce(r.first_seen, s.first_seen),
		greatest(s.first_seen, s.joined_at), s.last_seen, s.build`
	joinRelease = `LEFT JOIN clienterrors_release r ON r.app = s.app AND r.app_version = s.app_version`
)

func (s *sighting) hasVersion() bool { return s.Version != "" || s.Deleted }

// readSightings returns those of each group and of the groups merged into it, the earliest first.
func readSightings(ctx context.Context, q store.Querier, groups []int32) (map[int32][]sighting, error) {
	type row struct {
		Group int32
		sighting
	}
	rows, err := store.Structs[row](ctx, q, `
		SELECT g.id, seen.* FROM unnest($1::int[]) g (id), unnest(`+MergedTree+`) member, LATERAL (
			SELECT `+sightingColumns+` FROM clienterrors_group_signature s `+joinRelease+` WHERE s.group_id = member
			UNION ALL
			SELECT 0, true, version_number, version_hash, release_first_seen, first_seen, first_seen, build
			FROM clienterrors_group_past_release WHERE group_id = member
		) seen ORDER BY 7`, groups)
	byGroup := map[int32][]sighting{}
	for _, r := range rows {
		byGroup[r.Group] = append(byGroup[r.Group], r.sighting)
	}
	return byGroup, err
}

// A sightedRelease is a release with the sightings of one bug in it.
type sightedRelease struct {
	release.Release
	hash int64
	// deleted is set if all of the bug's reports from it are.
	deleted   bool
	sightings []sighting

	// markSuperseded fills in the rest.
	hadBug, superseded bool
	builds             []int64
}

// releasesOf returns the releases of some sightings, the latest first.
func releasesOf(sightings []sighting) (releases []*sightedRelease) {
	byHash := map[int64]*sightedRelease{}
	for _, s := range sightings {
		if !s.hasVersion() {
			continue
		}
		r := byHash[s.VersionHash]
		if r == nil {
			r = &sightedRelease{Release: release.Release{Version: s.Version, FirstSeen: s.ReleaseFirstSeen}, hash: s.VersionHash, deleted: true}
			byHash[s.VersionHash], releases = r, append(releases, r)
		}
		if r.sightings = append(r.sightings, s); !s.Deleted {
			r.Version, r.deleted = s.Version, false
		}
		// A release whose reports were all deleted looks new when an old tab reports again.
		if s.ReleaseFirstSeen.Before(r.FirstSeen) {
			r.FirstSeen = s.ReleaseFirstSeen
		}
	}
	release.Sort(releases, func(r *sightedRelease) release.Release { return r.Release })
	return releases
}

// introducedIn returns the earliest release that had a bug. It returns "" if the
// reports from that release have all been deleted, or if none names a release.
func introducedIn(sightings []sighting) string {
	releases := releasesOf(sightings)
	if len(releases) == 0 || releases[len(releases)-1].deleted {
		return ""
	}
	return releases[len(releases)-1].Version
}

// nameGroups updates each group's app, title, culprit and caller from one of its
// signatures, and its first release. It prefers a signature with a title, then the group's
// own over merged ones, then the most detailed stack, then the oldest.
func (t *transaction) nameGroups(ctx context.Context) error {
	if len(t.renamed) == 0 {
		return nil
	}
	groups, err := store.Column[int32](ctx, t, `
		SELECT DISTINCT unnest(ARRAY[id, coalesce(merged_into, id), coalesce(merge_parent, id)])
		FROM clienterrors_group WHERE id = ANY ($1) AND NOT overflow`, collect.Keys(t.renamed))
	if err != nil {
		return err
	}
	sightings, err := readSightings(ctx, t, groups)
	if err != nil {
		return err
	}
	return t.exec(ctx, `
		UPDATE clienterrors_group named SET introduced_in = nullif(g.introduced_in, ''),
			app = coalesce(s.app, ''), title = coalesce(s.title, ''), culprit = coalesce(s.culprit, ''), caller = coalesce(s.caller, ''),
			grouped_by = coalesce(s.grouped_by, '')
		FROM unnest($1::int[], $2::text[]) AS g (id, introduced_in) LEFT JOIN LATERAL (
			SELECT app, title, culprit, caller, grouped_by FROM clienterrors_group_signature WHERE group_id = ANY (`+MergedTree+`)
			ORDER BY title = '', group_id <> g.id, least(detail, $3) DESC, seq LIMIT 1
		) s ON true WHERE named.id = g.id`,
		groups, collect.Pluck(groups, func(group int32) string { return introducedIn(sightings[group]) }), originalPositions)
}
