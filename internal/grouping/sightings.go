package grouping

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A sighting says that a group's bug was seen in a release. It comes from one of the
// group's signatures, or from a past release if its reports have been deleted.
type sighting struct {
	// Signature is 0 for a past release, whose Version holds only digits.
	Signature           int64
	Version             string
	VersionHash         int64
	ReleaseFirstSeen    time.Time
	FirstSeen, LastSeen time.Time
	Build               []int64
}

const (
	// sightingColumns selects a sighting from the signature s, after joinRelease.
	sightingColumns = `s.signature, s.app_version, hashtextextended(s.app_version, 0), coalesce(r.first_seen, s.first_seen), s.first_seen, s.last_seen, s.build`
	joinRelease     = `LEFT JOIN clienterrors_release r ON r.app = s.app AND r.app_version = s.app_version`
)

func (s *sighting) hasVersion() bool { return s.Version != "" || s.Signature == 0 }

func (s *sighting) rank() releaseRank {
	return releaseRank{parseVersion(s.Version), s.ReleaseFirstSeen}
}

// sightings returns those of each group and of the groups merged into it, the earliest first.
func (t *transaction) sightings(ctx context.Context, groups []int32) (map[int32][]sighting, error) {
	type row struct {
		Group int32
		sighting
	}
	rows, err := store.Structs[row](ctx, t, `
		SELECT g.id, seen.* FROM unnest($1::int[]) g (id), unnest(`+MergedTree+`) member, LATERAL (
			SELECT `+sightingColumns+` FROM clienterrors_group_signature s `+joinRelease+` WHERE s.group_id = member
			UNION ALL
			SELECT 0, version_number, version_hash, release_first_seen, first_seen, first_seen, build
			FROM clienterrors_group_past_release WHERE group_id = member
		) seen ORDER BY 6`, groups)
	byGroup := map[int32][]sighting{}
	for _, r := range rows {
		byGroup[r.Group] = append(byGroup[r.Group], r.sighting)
	}
	return byGroup, err
}

// introducedIn returns the earliest release that had a bug. It returns "" if the
// reports from that release have all been deleted, or if none names a release.
func introducedIn(sightings []sighting) string {
	var earliest *sighting
	var earliestRank releaseRank
	for i := range sightings {
		s := &sightings[i]
		if !s.hasVersion() || earliest != nil && s.VersionHash == earliest.VersionHash {
			continue
		}
		if rank := s.rank(); earliest == nil || rank.compare(earliestRank) < 0 {
			earliest, earliestRank = s, rank
		}
	}
	for _, s := range sightings {
		if earliest != nil && s.Signature != 0 && s.VersionHash == earliest.VersionHash {
			return s.Version
		}
	}
	return ""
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
	sightings, err := t.sightings(ctx, groups)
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
