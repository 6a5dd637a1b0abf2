package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// The actions in a history, besides the statuses.
const (
	actionNote      = "note"
	actionAssigned  = "assigned"
	actionRegressed = "regressed"
	actionMerged    = "merged"
	actionUnmerged  = "unmerged"
	actionSplit     = "split"
)

// maxHistory bounds the entries that are read at once.
const maxHistory = 200

// HistoryEntry is one thing that happened to a group.
type HistoryEntry struct {
	At time.Time `json:"at"`
	// GroupID is the group that it happened to, which may since have been merged into another.
	GroupID int64 `json:"groupId"`
	// Action is a status, or note, assigned, regressed, merged, unmerged or split.
	Action string `json:"action"`
	// These are nil for what the service did itself, and once the person has been erased.
	UserID   *string `json:"userId"`
	UserName *string `json:"userName"`
	Note     *string `json:"note"`
	// AppVersion is the release with the fix, or the one that brought the bug back.
	AppVersion *string `json:"appVersion"`
	// Assignee is who got the group. It is nil if the action took the assignee away.
	Assignee *string `json:"assignee"`
	// Until is the time until which the group was ignored.
	Until *time.Time `json:"until"`
	// GroupIDs are the other groups of a merge or a split.
	GroupIDs []int64 `json:"groupIds"`
}

func (a Actor) entry(action string, groups []int32) HistoryEntry {
	return HistoryEntry{
		Action: action, UserID: collect.OrNil(asText(a.UserID)), UserName: collect.OrNil(asText(a.Name)),
		GroupIDs: collect.Pluck(groups, func(group int32) int64 { return int64(group) }),
	}
}

func (a Actor) statusEntry(s state) HistoryEntry {
	entry := a.entry(string(s.Status), nil)
	entry.AppVersion, entry.Until = collect.OrNil(s.ResolvedIn), timeOrNil(s.Until)
	return entry
}

func (e HistoryEntry) queueInsert(statements *pgx.Batch, group int32) {
	statements.Queue(`
		INSERT INTO clienterrors_group_history (group_id, action, user_id, user_name, note, app_version, assignee, until, group_ids)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, group, e.Action, e.UserID, e.UserName, e.Note, e.AppVersion, e.Assignee, e.Until, e.GroupIDs)
}

// History returns what has happened to a group, the latest first. That includes all
// entries of the groups that proved to be the same bug, and the notes of those that people merged into it.
func (tr *Triage) History(ctx context.Context, id int64) ([]HistoryEntry, error) {
	group, err := FindGroup(ctx, tr.engine.pool, id)
	if err != nil {
		return nil, err
	}
	return readHistory(ctx, tr.engine.pool, `
		(g.id = $1 OR g.merged_into = $1) AND (g.id = $1 OR g.merged_by_upload AND g.merge_parent = $1 OR note IS NOT NULL)`, group)
}

// readHistory returns the latest entries that meet a condition, in which g is their group.
func readHistory(ctx context.Context, q store.Querier, where string, group int32) ([]HistoryEntry, error) {
	entries, err := store.Structs[HistoryEntry](ctx, q, `
		SELECT at, group_id, action, user_id, user_name, note, app_version, h.assignee, until, group_ids
		FROM clienterrors_group g JOIN clienterrors_group_history h ON h.group_id = g.id
		WHERE `+where+` ORDER BY at DESC, h.id DESC LIMIT $2`, group, maxHistory)
	if err != nil {
		return nil, fmt.Errorf("reading a group's history: %w", err)
	}
	for i := range entries {
		e := &entries[i]
		if e.At = e.At.UTC(); e.Until != nil {
			e.Until = new(e.Until.UTC())
		}
	}
	return entries, nil
}
