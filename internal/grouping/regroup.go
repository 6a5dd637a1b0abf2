package grouping

import (
	"context"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A member is a signature of a group that an upload affects.
type member struct {
	Signature, Identity int64
	Group               int32
	FirstSeen           time.Time
	// Outdated is set if it has yet to be described with the new maps. It stays where it is until then.
	Outdated bool
}

// regroup moves signatures whose source maps have changed to the groups of their
// bugs, and returns all signatures whose reports must follow.
func (t *transaction) regroup(ctx context.Context, signatures []*dueSignature) (moved []int64, err error) {
	if len(signatures) == 0 {
		return nil, nil
	}
	if err := t.findIdentities(ctx, signatures); err != nil {
		return nil, err
	}
	if err := t.saveDescriptions(ctx, signatures); err != nil {
		return nil, err
	}
	// The groups that people have acted on come first, and within a group the oldest signatures.
	members, err := store.Structs[member](ctx, t, `
		SELECT signature, identity, group_id, s.first_seen, due IS NOT DISTINCT FROM 'maps' AND signature <> ALL ($2)
		FROM clienterrors_group g JOIN clienterrors_group_signature s ON s.group_id = g.id
		WHERE g.id = ANY (ARRAY(SELECT DISTINCT group_id FROM clienterrors_group_signature WHERE identity = ANY ($1)))
		ORDER BY NOT `+mergedByHand+`, status_date IS NULL, g.id, s.first_seen, seq`,
		collect.Pluck(signatures, func(s *dueSignature) int64 { return s.identity }),
		collect.Pluck(signatures, func(s *dueSignature) int64 { return s.Signature }))
	if err != nil {
		return nil, err
	}

	owners := claimIdentities(members)
	var targets []int32
	// heirs gives each group that loses signatures the one that takes the oldest of them.
	heirs, keeping := map[int32]int32{}, collect.Set[int32]{}
	for _, m := range members {
		if !m.Outdated && owners[m.Identity] == 0 {
			if owners[m.Identity], err = t.split(ctx, m); err != nil {
				return nil, err
			}
		}
		target := owners[m.Identity]
		if m.Outdated || target == m.Group {
			keeping[m.Group] = true
			continue
		}
		moved, targets = append(moved, m.Signature), append(targets, target)
		t.renamed[m.Group], t.renamed[target], t.regrouped[m.Group], t.regrouped[target] = true, true, true, true
		if heirs[m.Group] == 0 {
			heirs[m.Group] = target
		}
	}
	err = t.exec(ctx, `
		UPDATE clienterrors_group_signature s SET group_id = n.group_id
		FROM unnest($1::bigint[], $2::int[]) AS n (signature, group_id) WHERE s.signature = n.signature`, moved, targets)
	if err != nil {
		return nil, err
	}

	for group, heir := range heirs {
		var following []int64
		if keeping[group] {
			err = t.dropStrayStatus(ctx, group)
		} else {
			following, err = t.absorb(ctx, heir, group)
		}
		if err != nil {
			return nil, err
		}
		moved = append(moved, following...)
	}
	return moved, nil
}

// claimIdentities decides which group each bug goes on under, so that ids outlive an
// upload. A group claims the bug of its oldest signature that no other has claimed.
// Groups that hold a single bug claim first, and otherwise they go in the order of members.
func claimIdentities(members []member) (owners map[int64]int32) {
	var groups []int32
	identities := map[int32][]int64{}
	for _, m := range members {
		if m.Outdated || slices.Contains(identities[m.Group], m.Identity) {
			continue
		}
		if identities[m.Group] == nil {
			groups = append(groups, m.Group)
		}
		identities[m.Group] = append(identities[m.Group], m.Identity)
	}
	slices.SortStableFunc(groups, func(a, b int32) int { return min(len(identities[a]), 2) - min(len(identities[b]), 2) })

	owners = map[int64]int32{}
	for _, group := range groups {
		if i := slices.IndexFunc(identities[group], func(identity int64) bool { return owners[identity] == 0 }); i >= 0 {
			owners[identities[group][i]] = group
		}
	}
	return owners
}

// split opens a group for a bug that was taken for another, given its oldest signature.
//
// A status stays with the reports that it was set for. So the new group takes over
// the status only if the bug had been seen by then. Otherwise it is open, and it is
// announced if the status has kept it hidden. A merge that a person made holds, so
// the parts of such a group stay merged.
func (t *transaction) split(ctx context.Context, oldest member) (group int32, err error) {
	err = t.QueryRow(ctx, `
		WITH source AS (
			SELECT *, coalesce(status_date >= $2, false) AS covered, CASE WHEN `+mergedByHand+` THEN coalesce(merged_into, id) END AS root
			FROM clienterrors_group g WHERE id = $1
		), opened AS (
			INSERT INTO clienterrors_group (status, status_date, regressed, resolved_in, regressed_in, unannounced, merge_parent, merged_into)
			SELECT status, status_date, regressed, resolved_in, regressed_in, unannounced, root, root FROM source WHERE covered
			UNION ALL
			SELECT 'open', NULL, false, NULL, NULL, CASE WHEN status <> 'open' OR unannounced = $3 THEN $3 END, root, root FROM source WHERE NOT covered
			RETURNING id
		), past AS (
			INSERT INTO clienterrors_group_past_release
			SELECT opened.id, version_hash, version_number, release_first_seen, p.first_seen, build
			FROM opened, source, clienterrors_group_past_release p WHERE covered AND p.group_id = source.id
		), history AS (
			INSERT INTO clienterrors_group_history (group_id, at, action, user_id, user_name, note, app_version)
			SELECT opened.id, at, action, user_id, user_name, note, app_version FROM opened, source, clienterrors_group_history h
			WHERE covered AND h.group_id = source.id AND h.group_ids = '{}' ORDER BY h.id)
		SELECT id FROM opened`, oldest.Group, oldest.FirstSeen, eventNew).Scan(&group)
	if err != nil {
		return 0, err
	}
	return group, t.record(ctx, group, HistoryEntry{Action: actionSplit, GroupIDs: []int64{int64(oldest.Group)}})
}

// dropStrayStatus opens a group that has lost all the signatures for which its status was set.
func (t *transaction) dropStrayStatus(ctx context.Context, group int32) error {
	return t.exec(ctx, `
		WITH opened AS (
			UPDATE clienterrors_group g
			SET status = 'open', status_date = NULL, regressed = false, resolved_in = NULL, regressed_in = NULL, revision = revision + 1
			WHERE id = $1 AND status_date < (SELECT min(first_seen) FROM clienterrors_group_signature WHERE group_id = ANY (`+MergedTree+`))
			RETURNING id)
		INSERT INTO clienterrors_group_history (group_id, action) SELECT id, 'open' FROM opened`, group)
}

// absorb merges a group that has no signatures left into the one that took them,
// which takes over the status if that was set later than its own. Groups that people
// have merged with either come along, and absorb returns their signatures.
func (t *transaction) absorb(ctx context.Context, heir, emptied int32) (following []int64, err error) {
	if heir, err = FindGroup(ctx, t, int64(heir)); err != nil {
		return nil, err
	}
	if emptied, err = FindGroup(ctx, t, int64(emptied)); err != nil || emptied == heir {
		return nil, err
	}
	following, err = store.Column[int64](ctx, t, `
		WITH status AS (
			UPDATE clienterrors_group heir SET (status, status_date, regressed, resolved_in, regressed_in) =
				(g.status, g.status_date, g.regressed, g.resolved_in, g.regressed_in)
			FROM clienterrors_group g WHERE heir.id = $1 AND g.id = $2 AND g.status_date > coalesce(heir.status_date, '-infinity')
		), history AS (UPDATE clienterrors_group_history SET group_id = $1 WHERE group_id = $2)
		SELECT signature FROM clienterrors_group g, clienterrors_group_signature WHERE g.id = $2 AND group_id = ANY (`+MergedTree+`)`, heir, emptied)
	if err != nil {
		return nil, err
	}
	t.regrouped[heir] = true
	return following, t.attach(ctx, heir, []int32{emptied}, Actor{})
}
