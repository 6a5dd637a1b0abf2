package grouping

import (
	"context"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/store"
)

// The webhook events that grouping queues.
const (
	eventNew       = "group.new"
	eventRegressed = "group.regressed"
)

// A reviewedGroup is a group that may regress or be announced.
type reviewedGroup struct {
	ID                  int32
	App                 string
	Status              Status
	Regressed, Overflow bool
	LastSeen            time.Time
	Unannounced         string
	// StatusDate is when a person set the status. For a regressed group, it is when that was resolved.
	StatusDate *time.Time
	ResolvedIn string
	// FixFirstSeen is when the release ResolvedIn was first seen, or else the StatusDate.
	FixFirstSeen *time.Time
}

// reviewStatuses reopens the resolved groups whose bug is back, and queues the
// events that were waiting for a report from an alerting environment.
func (t *transaction) reviewStatuses(ctx context.Context) error {
	var gained []int32
	for id, change := range t.groups {
		if change.gained {
			gained = append(gained, id)
		}
	}
	if len(gained)+len(t.regrouped) == 0 {
		return nil
	}
	groups, err := store.Structs[reviewedGroup](ctx, t, `
		SELECT id, app, status, regressed, overflow, last_seen, coalesce(unannounced, ''), status_date, coalesce(resolved_in, ''),
			coalesce((SELECT first_seen FROM clienterrors_release r WHERE r.app = g.app AND app_version = resolved_in), status_date)
		FROM clienterrors_group g WHERE id = ANY ((SELECT $1::int[] || $2::int[])::int[]) AND merged_into IS NULL
		AND (status = 'resolved' OR unannounced IS NOT NULL OR regressed AND id = ANY ($2)) ORDER BY id`, gained, collect.Keys(t.regrouped))
	if err != nil {
		return err
	}
	wasResolved := func(g reviewedGroup) bool { return g.StatusDate != nil && (g.Status == Resolved || g.Regressed) }
	var resolved []int32
	for _, g := range groups {
		if wasResolved(g) {
			resolved = append(resolved, g.ID)
		}
	}
	sightings, err := t.sightings(ctx, resolved)
	if err != nil {
		return err
	}

	var events []event
	for _, g := range groups {
		var back []sighting
		if wasResolved(g) {
			if back, err = t.reviewResolved(ctx, &g, sightings[g.ID]); err != nil {
				return err
			}
		}
		if change := t.groups[g.ID]; change != nil && g.Unannounced != "" && g.Status != Ignored {
			if report, ok := reportToAnnounce(g.Unannounced, change.toAnnounce, back); ok {
				events = append(events, event{g.Unannounced, g.ID, report})
			}
		}
	}
	return t.announce(ctx, events)
}

// reviewResolved returns the sightings that show a resolved bug to be back, and reopens
// its group if there are any. If new source maps have moved all of them to another group,
// it resolves the group again.
func (t *transaction) reviewResolved(ctx context.Context, g *reviewedGroup, sightings []sighting) (back []sighting, err error) {
	if g.Overflow && g.LastSeen.After(*g.StatusDate) {
		// The overflow group keeps no signatures, so an empty sighting stands for its new reports.
		back = []sighting{{}}
	}
	restoreReleaseDates(sightings)
	for _, s := range sightings {
		regresses, err := t.regresses(ctx, g, s, sightings)
		if err != nil {
			return nil, err
		}
		if regresses {
			back = append(back, s)
		}
	}
	switch {
	case len(back) > 0 && !g.Regressed:
		if g.Status = Open; g.Unannounced == "" {
			g.Unannounced = eventRegressed
		}
		err = t.exec(ctx, `
			WITH reopened AS (
				UPDATE clienterrors_group SET status = 'open', regressed = true, regressed_in = nullif($2, ''), unannounced = $3, revision = revision + 1
				WHERE id = $1 RETURNING id, regressed_in)
			INSERT INTO clienterrors_group_history (group_id, action, app_version) SELECT id, 'regressed', regressed_in FROM reopened`,
			g.ID, back[0].Version, g.Unannounced)
	case len(back) == 0 && g.Regressed && t.regrouped[g.ID]:
		err = t.exec(ctx, `
			WITH withdrawn AS (DELETE FROM clienterrors_group_history WHERE group_id = $1 AND action = 'regressed' AND at > $2)
			UPDATE clienterrors_group SET status = 'resolved', regressed = false, regressed_in = NULL, unannounced = nullif(unannounced, $3), revision = revision + 1
			WHERE id = $1`, g.ID, g.StatusDate, eventRegressed)
	}
	return back, err
}

// restoreReleaseDates gives all sightings of a release the earliest date that any has
// for it. A release whose reports were all deleted looks new when an old tab reports again.
func restoreReleaseDates(sightings []sighting) {
	earliest := map[int64]time.Time{}
	for _, s := range sightings {
		if date, known := earliest[s.VersionHash]; !known || s.ReleaseFirstSeen.Before(date) {
			earliest[s.VersionHash] = s.ReleaseFirstSeen
		}
	}
	for i, s := range sightings {
		sightings[i].ReleaseFirstSeen = earliest[s.VersionHash]
	}
}

// regresses reports whether s shows that a resolved bug is back, and does not come
// from a tab that was left open on a release without the fix.
func (t *transaction) regresses(ctx context.Context, g *reviewedGroup, s sighting, all []sighting) (bool, error) {
	switch {
	case s.Signature == 0 || !s.LastSeen.After(*g.StatusDate):
		return false, nil
	case s.Version == "":
		// Nothing says that it comes from an old tab.
		return true, nil
	case g.ResolvedIn != "":
		return s.Version == g.ResolvedIn || s.rank().compare(releaseRank{parseVersion(g.ResolvedIn), *g.FixFirstSeen}) >= 0, nil
	case !s.FirstSeen.After(*g.StatusDate):
		return false, nil
	}

	// The release must be later than all that had the bug, or the latest of them built again.
	var builds []int64
	hadVersion, rank := false, s.rank()
	for _, had := range all {
		switch {
		case had.FirstSeen.After(*g.StatusDate) || !had.hasVersion():
		case had.VersionHash == s.VersionHash:
			hadVersion, builds = true, append(builds, had.Build...)
		case rank.compare(had.rank()) <= 0:
			return false, nil
		}
	}
	if !hadVersion || !match.Rebuilt(builds, s.Build) {
		return !hadVersion, nil
	}
	// Builds of one version go by when their scripts were first seen, in any group.
	var later bool
	err := t.QueryRow(ctx, `
		WITH scripts AS (
			SELECT script, min(first_seen) AS first_seen FROM clienterrors_group_signature, unnest(build) script
			WHERE app = $1 AND app_version = $2 GROUP BY script)
		SELECT coalesce(max(first_seen) FILTER (WHERE script = ANY ($3)) > max(first_seen) FILTER (WHERE script = ANY ($4)), true) FROM scripts`,
		g.App, s.Version, s.Build, builds).Scan(&later)
	return later, err
}

// reportToAnnounce picks, among a group's new reports from alerting environments,
// one that the event is about. For a regression that cannot be one from an old tab.
func reportToAnnounce(event string, toAnnounce map[int64]int64, back []sighting) (reportID int64, ok bool) {
	for signature, id := range toAnnounce {
		fits := event == eventNew || slices.ContainsFunc(back, func(s sighting) bool { return s.Signature == signature })
		if fits && (!ok || id < reportID) {
			reportID, ok = id, true
		}
	}
	return reportID, ok
}

type event struct {
	kind     string
	group    int32
	reportID int64
}

// announce queues events, to be sent if the transaction commits. While no replica
// has a webhook they are dropped.
func (t *transaction) announce(ctx context.Context, events []event) error {
	if len(events) == 0 {
		return nil
	}
	return t.exec(ctx, `
		WITH announced AS (UPDATE clienterrors_group SET unannounced = NULL WHERE id = ANY ($2::int[]))
		INSERT INTO clienterrors_outbox (type, group_id, data)
		SELECT type, group_id, jsonb_build_object('reportId', report_id)
		FROM unnest($1::text[], $2::int[], $3::bigint[]) AS e (type, group_id, report_id), clienterrors_webhook ORDER BY group_id`,
		collect.Pluck(events, func(e event) string { return e.kind }),
		collect.Pluck(events, func(e event) int32 { return e.group }),
		collect.Pluck(events, func(e event) int64 { return e.reportID }))
}
