package grouping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

// maxParts bounds the parts that ReadParts returns.
const maxParts = 200

var errInnerPart = problem.New(problem.Validation, "That group was merged into one of this group's parts, or by source maps, so nothing was done.",
	"Take out one of the listed parts. A group that had been merged into that part can then be taken out of it.")

// mergedBranches defines two tables for a recursive query. branches gives each group that is
// merged into $1 the top of its branch, which a person merged into $1 directly. restorable
// holds the tops of the branches that have signatures.
const mergedBranches = `
	branches (id, top) AS (
		SELECT id, id FROM clienterrors_group WHERE merge_parent = $1 AND NOT merged_by_upload
		UNION ALL
		SELECT g.id, top FROM branches JOIN clienterrors_group g ON g.merge_parent = branches.id
	), restorable AS (
		SELECT DISTINCT top FROM branches WHERE EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = branches.id))`

// Part is a group that a person has merged into another.
type Part struct {
	ID      int64  `json:"id"`
	Title   string `json:"title"`
	Culprit string `json:"culprit"`
	// Status is the one with which it would come back.
	Status Status `json:"status"`
	// Notes are the entries of its history that have one, the latest first.
	Notes []HistoryEntry `json:"notes" db:"-"`
}

// ReadParts returns the groups that Unmerge can take out of a group, the oldest first.
func ReadParts(ctx context.Context, q store.Querier, group int32) ([]Part, error) {
	parts, err := store.Structs[Part](ctx, q, `
		WITH RECURSIVE `+mergedBranches+`
		SELECT id, title, culprit, status FROM clienterrors_group JOIN restorable ON id = top ORDER BY id LIMIT $2`, group, maxParts)
	if err != nil || len(parts) == 0 {
		return parts, err
	}
	tops, err := store.Pairs[int64, int64](ctx, q, `WITH RECURSIVE `+mergedBranches+` SELECT id, top FROM branches`, group)
	if err != nil {
		return nil, err
	}
	notes, err := readHistory(ctx, q, `g.merged_into = $1 AND note IS NOT NULL`, group)
	for i := range parts {
		parts[i].Notes = []HistoryEntry{}
		for _, note := range notes {
			if tops[note.GroupID] == parts[i].ID {
				parts[i].Notes = append(parts[i].Notes, note)
			}
		}
	}
	return parts, err
}

// Unmerge takes parts out of a group, or all of them if none is named. Each comes back with
// its id, its status, and the groups that had been merged into it before. A named group
// that is not in this one, as when it has been taken out already, is passed over.
func (tr *Triage) Unmerge(ctx context.Context, id int64, parts []int64, by Actor) error {
	return tr.moveReports(ctx, id, func(t *transaction, target *groupRow) ([]int32, error) {
		if err := t.refuseInnerParts(ctx, target.id, parts); err != nil {
			return nil, err
		}
		restored, err := store.Column[int32](ctx, t, `
			WITH RECURSIVE `+mergedBranches+`, chosen AS (
				SELECT top FROM restorable WHERE coalesce(cardinality($2::bigint[]), 0) = 0 OR top = ANY ($2)
			), detached AS (
				UPDATE clienterrors_group g SET revision = revision + 1, merged_into = nullif(top, g.id),
					merge_parent = CASE WHEN g.id <> top THEN merge_parent END, merged_at = CASE WHEN g.id <> top THEN merged_at END
				FROM branches WHERE g.id = branches.id AND top IN (SELECT top FROM chosen))
			SELECT top FROM chosen ORDER BY top`, target.id, parts)
		if err != nil || len(restored) == 0 {
			return nil, err
		}
		if err := t.giveBack(ctx, target); err != nil {
			return nil, fmt.Errorf("restoring the group's own status: %w", err)
		}
		for _, group := range append(restored, target.id) {
			t.renamed[group], t.regrouped[group] = true, true
		}
		return []int32{target.id}, t.save(ctx, target, by.entry(actionUnmerged, restored))
	})
}

// refuseInnerParts fails if one of the groups came into the target inside one of its parts, or by an upload.
func (t *transaction) refuseInnerParts(ctx context.Context, target int32, groups []int64) error {
	inner, err := store.Column[int32](ctx, t, `
		SELECT id FROM clienterrors_group WHERE id = ANY ($2::bigint[]) AND merged_into = $1 AND (merge_parent <> $1 OR merged_by_upload)`, target, groups)
	if len(inner) > 0 {
		return errInnerPart
	}
	return err
}

// giveBack takes from g the state and the assignee that it had from parts which have left it.
func (t *transaction) giveBack(ctx context.Context, g *groupRow) error {
	remaining, err := readGroups(ctx, t, `merge_parent = $1`, g.id)
	if err != nil {
		return err
	}
	assigned, err := store.Column[string](ctx, t, `
		SELECT coalesce(assignee, '') FROM clienterrors_group_history WHERE group_id = $1 AND action = $2 ORDER BY id DESC LIMIT 1`, g.id, actionAssigned)
	if err != nil {
		return err
	}
	// An assignee that a person gave to the group itself stays.
	if len(assigned) == 0 || assigned[0] != g.assignee {
		g.assignee = ""
		for _, part := range remaining {
			g.assignee = cmp.Or(g.assignee, part.assignee)
		}
	}
	if g.own.Status == "" {
		return nil
	}

	merged := g.state
	g.state, g.own = g.own, state{}
	// A status that a person set after a part was merged was meant for that part too.
	g.combineWith(slices.DeleteFunc(remaining, func(part *groupRow) bool { return part.mergedByUpload || !part.mergedAt.After(g.Date) }))
	if merged.Regressed && g.Status == Resolved {
		// The review that follows resolves it again if the regression has left with the parts.
		g.Status, g.Regressed, g.RegressedIn = Open, true, merged.RegressedIn
	}
	return nil
}
