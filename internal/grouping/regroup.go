package grouping

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// An id never changes bugs. A group's bug is that of its founder: the signature that it
// has held the longest. An upload never moves a founder. It moves the other signatures
// to the groups of their bugs, and merges groups for as long as their founders are one bug.

const (
	// homeOfGroup is the group g or, if an upload has merged that into another, the other.
	homeOfGroup = `CASE WHEN g.merged_by_upload THEN g.merge_parent ELSE g.id END`
	// mergedByHand is true if a person has merged the group g with another.
	mergedByHand = `(NOT g.merged_by_upload AND g.merged_into IS NOT NULL OR EXISTS (
		SELECT FROM clienterrors_group m JOIN clienterrors_group_signature ON group_id = m.id WHERE m.merge_parent = g.id AND NOT m.merged_by_upload))`
)

// A member is a signature of a group that an upload affects.
type member struct {
	Signature, Identity int64
	Group               int32
	// Since is when it was first seen, or when an upload brought it under its group.
	Since time.Time
	// Outdated is set if it has yet to be described with the new maps. It stays where it is until then.
	Outdated bool
}

// An affectedGroup is a group with its members, the founder first.
type affectedGroup struct {
	ID, Home int32
	ByHand   bool
	members  []member
}

func (g *affectedGroup) bug() int64 { return g.members[0].Identity }

// regroup follows the signatures whose source maps have changed, and returns all
// signatures whose reports must move.
func (t *transaction) regroup(ctx context.Context, signatures []*dueSignature) (moved []int64, err error) {
	if len(signatures) == 0 {
		return nil, nil
	}
	compared, err := t.identifyAgain(ctx, signatures)
	if err != nil {
		return nil, err
	}
	groups, err := t.affectedGroups(ctx, compared)
	if err != nil {
		return nil, fmt.Errorf("reading the affected groups: %w", err)
	}
	owners := map[int64]int32{}
	for _, g := range groups {
		owners[g.bug()] = cmp.Or(owners[g.bug()], g.ID)
	}

	// Signatures leave first, while the status that hid or covered them is still their group's.
	if moved, err = t.moveStrays(ctx, groups, owners); err != nil {
		return nil, fmt.Errorf("moving signatures: %w", err)
	}
	// An owner comes before the other groups of its bug, so it is in place before they join it.
	for _, g := range groups {
		owner := owners[g.bug()]
		if g.ByHand || owner == g.Home {
			continue
		}
		following, err := t.rehome(ctx, g.ID, owner)
		if err != nil {
			return nil, fmt.Errorf("merging the groups of one bug: %w", err)
		}
		moved = append(moved, following...)
	}
	return moved, nil
}

// maxGuesses bounds the earlier guesses that one pass makes again.
const maxGuesses = 2000

// identifyAgain saves the descriptions and identities of signatures whose maps have changed.
// A signature with maps may have been joined to one of them by a guess, while that had
// none, and so it is identified again too. It returns both kinds.
func (t *transaction) identifyAgain(ctx context.Context, signatures []*dueSignature) (compared []int64, err error) {
	signatureOf := func(s *dueSignature) int64 { return s.Signature }
	rows, _ := t.Query(ctx, `
		SELECT signature, keys, evidence FROM clienterrors_group_signature WHERE due IS NULL AND detail >= $2 AND identity = ANY (ARRAY(
			SELECT DISTINCT identity FROM clienterrors_group_signature WHERE signature = ANY ($1) AND detail < $2
		)) ORDER BY seq DESC LIMIT $3`, collect.Pluck(signatures, signatureOf), originalPositions, maxGuesses)
	guessed, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*dueSignature, error) {
		var s dueSignature
		return &s, row.Scan(&s.Signature, &s.Keys, &s.Evidence)
	})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(signatures, guessed)
	if err := t.findIdentities(ctx, all); err != nil {
		return nil, err
	}
	err = t.exec(ctx, `
		UPDATE clienterrors_group_signature s SET identity = n.identity
		FROM unnest($1::bigint[], $2::bigint[]) AS n (signature, identity) WHERE s.signature = n.signature`,
		collect.Pluck(guessed, signatureOf), collect.Pluck(guessed, func(s *dueSignature) int64 { return s.identity }))
	if err != nil {
		return nil, err
	}
	return collect.Pluck(all, signatureOf), t.saveDescriptions(ctx, signatures)
}

// affectedGroups returns the groups that share a bug with a group of the described signatures,
// but for those whose own bug is not known yet. Of the groups of one bug, the first is to stand
// for it: one that a person has merged, or else the one whose status was set last, or else the oldest.
func (t *transaction) affectedGroups(ctx context.Context, described []int64) ([]*affectedGroup, error) {
	type row struct {
		ID, Home int32
		ByHand   bool
	}
	rows, err := store.Structs[row](ctx, t, `
		WITH touched AS (
			SELECT DISTINCT `+homeOfGroup+` AS id FROM clienterrors_group g
			WHERE id = ANY (ARRAY(SELECT group_id FROM clienterrors_group_signature WHERE signature = ANY ($1)))
		), bugs AS (
			SELECT DISTINCT identity FROM clienterrors_group_signature WHERE group_id = ANY (ARRAY(
				SELECT id FROM touched UNION SELECT g.id FROM touched JOIN clienterrors_group g ON merge_parent = touched.id AND merged_by_upload))
		), homes AS (
			SELECT ARRAY(SELECT DISTINCT `+homeOfGroup+` FROM clienterrors_group g WHERE id = ANY (ARRAY(
				SELECT group_id FROM clienterrors_group_signature WHERE identity = ANY (ARRAY(SELECT identity FROM bugs))))) AS ids)
		SELECT id, `+homeOfGroup+`, `+mergedByHand+` FROM homes, clienterrors_group g
		WHERE id = ANY (ids) OR merge_parent = ANY (ids) AND merged_by_upload
		ORDER BY 3 DESC, status_date DESC NULLS LAST, g.id`, described)
	if err != nil {
		return nil, err
	}
	members, err := store.Structs[member](ctx, t, `
		SELECT signature, identity, group_id, greatest(first_seen, joined_at), due IS NOT DISTINCT FROM 'maps' AND signature <> ALL ($2)
		FROM clienterrors_group_signature WHERE group_id = ANY ($1) ORDER BY seq`, collect.Pluck(rows, func(r row) int32 { return r.ID }), described)
	if err != nil {
		return nil, err
	}

	byID := map[int32]*affectedGroup{}
	groups := collect.Pluck(rows, func(r row) *affectedGroup {
		byID[r.ID] = &affectedGroup{ID: r.ID, Home: r.Home, ByHand: r.ByHand}
		return byID[r.ID]
	})
	hasOwn := collect.Set[int32]{}
	for _, m := range members {
		hasOwn[m.Group] = true
	}
	for _, m := range members {
		g := byID[m.Group]
		// A group whose own reports are all deleted lives on in those that an upload merged into it.
		if !hasOwn[g.Home] {
			g = byID[g.Home]
		}
		g.members = append(g.members, m)
	}
	return slices.DeleteFunc(groups, func(g *affectedGroup) bool {
		return len(g.members) == 0 || g.members[0].Outdated || byID[g.Home].members[0].Outdated
	}), nil
}

// moveStrays moves each signature that is not of its group's bug to the owner of its own bug.
// It opens a group for a bug that has none.
func (t *transaction) moveStrays(ctx context.Context, groups []*affectedGroup, owners map[int64]int32) (moved []int64, err error) {
	var strays []member
	for _, g := range groups {
		for _, m := range g.members {
			if !m.Outdated && m.Identity != g.bug() {
				strays = append(strays, m)
			}
		}
	}
	slices.SortStableFunc(strays, func(a, b member) int { return a.Since.Compare(b.Since) })

	var targets []int32
	var joining []int64
	// splitFrom gives each group that is opened here the one that it comes from.
	splitFrom := map[int32]int32{}
	for _, m := range strays {
		if owners[m.Identity] == 0 {
			if owners[m.Identity], err = t.split(ctx, m); err != nil {
				return nil, err
			}
			splitFrom[owners[m.Identity]] = m.Group
		}
		target := owners[m.Identity]
		if moved, targets = append(moved, m.Signature), append(targets, target); splitFrom[target] != m.Group {
			joining = append(joining, m.Signature)
		}
		t.renamed[m.Group], t.renamed[target], t.regrouped[m.Group], t.regrouped[target] = true, true, true, true
	}
	if err := t.markJoined(ctx, joining); err != nil {
		return nil, err
	}
	// A new seq puts them behind the founder of the group that they join.
	if err := t.exec(ctx, `UPDATE clienterrors_group_signature SET seq = DEFAULT WHERE signature = ANY ($1)`, joining); err != nil {
		return nil, err
	}
	return moved, t.exec(ctx, `
		UPDATE clienterrors_group_signature s SET group_id = n.group_id
		FROM unnest($1::bigint[], $2::int[]) AS n (signature, group_id) WHERE s.signature = n.signature`, moved, targets)
}

// markJoined notes that signatures are about to come under a status that was not set for
// them. One that was resolved where it is stays covered.
func (t *transaction) markJoined(ctx context.Context, signatures []int64) error {
	return t.exec(ctx, `
		UPDATE clienterrors_group_signature SET joined_at = clock_timestamp() WHERE signature = ANY ($1) AND NOT EXISTS (
			SELECT FROM clienterrors_group g JOIN clienterrors_group root ON root.id = coalesce(g.merged_into, g.id)
			WHERE g.id = group_id AND root.status = 'resolved')`, signatures)
}

// rehome merges a group into the owner of its bug, or sets it free if it is the owner
// itself. It returns the group's signatures.
func (t *transaction) rehome(ctx context.Context, id, ownerID int32) (following []int64, err error) {
	g, err := readGroup(ctx, t, id)
	if err != nil {
		return nil, err
	}
	following, err = store.Column[int64](ctx, t, `
		SELECT signature FROM clienterrors_group g, clienterrors_group_signature WHERE g.id = $1 AND group_id = ANY (`+MergedTree+`)`, id)
	if err != nil {
		return nil, err
	}
	t.renamed[g.root], t.regrouped[g.root], t.renamed[ownerID], t.regrouped[ownerID] = true, true, true, true
	if id == ownerID {
		return following, t.setFree(ctx, g)
	}

	owner, err := readGroup(ctx, t, ownerID)
	if err != nil {
		return nil, err
	}
	if err := t.markJoined(ctx, following); err != nil {
		return nil, err
	}
	err = t.exec(ctx, `
		UPDATE clienterrors_group SET revision = revision + 1, merge_parent = $2, merged_into = $3, merged_by_upload = true, merged_at = clock_timestamp()
		WHERE id = $1 OR merged_into = $1`, id, owner.id, owner.root)
	if err != nil {
		return nil, err
	}
	owner.adopt(g)
	return following, t.save(ctx, owner, Actor{}.entry(actionMerged, []int32{id}))
}

// setFree undoes the merge that an upload made, since later maps have shown it to be wrong.
func (t *transaction) setFree(ctx context.Context, g *groupRow) error {
	decided, err := t.decidedState(ctx, g)
	if err != nil {
		return err
	}
	if decided.covers(g.mergedAt) {
		g.state = decided
	} else if err := t.exec(ctx, `UPDATE clienterrors_group_signature SET joined_at = NULL WHERE group_id = $1 AND joined_at <= $2`, g.id, g.mergedAt); err != nil {
		return err
	}
	err = t.exec(ctx, `
		UPDATE clienterrors_group SET merge_parent = NULL, merged_into = NULL, merged_by_upload = false, merged_at = NULL WHERE id = $1`, g.id)
	if err != nil {
		return err
	}
	return t.save(ctx, g, Actor{}.entry(actionSplit, []int32{g.parent}))
}
