package grouping

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Status is what a person has decided about a group.
type Status string

// The statuses of a group.
const (
	Open     Status = "open"
	Resolved Status = "resolved"
	Ignored  Status = "ignored"
)

// Valid reports whether s is one of the statuses.
func (s Status) Valid() bool { return s == Open || s == Resolved || s == Ignored }

// ErrStale means that a group has changed since the caller saw it.
var ErrStale = problem.New(problem.Conflict, "The group has changed since it was shown, so nothing was done.",
	"Look at its status and history again, and repeat the change if it still applies.")

// Actor is the person who changes a group.
type Actor struct{ UserID, Name string }

// StatusChange is a person's decision about a group.
type StatusChange struct {
	Status Status
	// ResolvedIn is the first version with the fix. It counts only with Resolved.
	ResolvedIn string
	Note       string
	By         Actor
	// IfRevision is the Revision of the group as the person saw it, or nil for any.
	IfRevision *int64
}

// SetStatus sets a valid status. To repeat the last change does nothing, whatever
// its IfRevision, so a double click is harmless.
func (e *Engine) SetStatus(ctx context.Context, id int64, change StatusChange) error {
	// The version is scrubbed as a report's is, so that the two can be compared.
	resolvedIn := e.cleanText("appVersion", strings.TrimSpace(change.ResolvedIn))
	if change.Status != Resolved {
		resolvedIn = ""
	}
	entry := change.By.entry(string(change.Status), nil)
	entry.AppVersion, entry.Note = collect.OrNil(resolvedIn), collect.OrNil(e.cleanText("message", strings.TrimSpace(change.Note)))

	return e.write(ctx, func(t *transaction) error {
		group, err := FindGroup(ctx, t, id)
		if err != nil {
			return err
		}
		var revision int64
		var bucketRepeated bool
		err = t.QueryRow(ctx, `
			SELECT revision, status = $2 AND NOT regressed AND resolved_in IS NOT DISTINCT FROM $3 AND ($4::text IS NULL OR $4 IS NOT DISTINCT FROM (
				SELECT note FROM clienterrors_group_history WHERE group_id = $1 ORDER BY id DESC LIMIT 1))
			FROM clienterrors_group WHERE id = $1`, group, change.Status, entry.AppVersion, entry.Note).Scan(&revision, &bucketRepeated)
		switch {
		case err != nil || bucketRepeated:
			return err
		case change.IfRevision != nil && (*change.IfRevision != revision || int64(group) != id):
			return ErrStale
		}
		err = t.exec(ctx, `
			UPDATE clienterrors_group SET status = $2, status_date = clock_timestamp(), resolved_in = $3, regressed = false, regressed_in = NULL,
				unannounced = nullif(unannounced, $4), revision = revision + 1
			WHERE id = $1`, group, change.Status, entry.AppVersion, eventRegressed)
		if err != nil {
			return fmt.Errorf("setting the status: %w", err)
		}
		return t.record(ctx, group, entry)
	})
}

// The actions in a history, besides the statuses and "regressed".
const (
	actionMerged   = "merged"
	actionUnmerged = "unmerged"
	actionSplit    = "split"
)

// maxHistory bounds the entries that History returns.
const maxHistory = 200

// HistoryEntry is one thing that happened to a group.
type HistoryEntry struct {
	At time.Time `json:"at"`
	// Action is a status, or regressed, merged, unmerged or split.
	Action string `json:"action"`
	// These are nil for what the service did itself, and once the person has been erased.
	UserID   *string `json:"userId"`
	UserName *string `json:"userName"`
	Note     *string `json:"note"`
	// AppVersion is the release with the fix, or the one that brought the bug back.
	AppVersion *string `json:"appVersion"`
	// GroupIDs are the other groups of a merge or a split.
	GroupIDs []int64 `json:"groupIds"`
}

func (a Actor) entry(action string, groups []int32) HistoryEntry {
	return HistoryEntry{
		Action: action, UserID: collect.OrNil(asText(a.UserID)), UserName: collect.OrNil(asText(a.Name)),
		GroupIDs: collect.Pluck(groups, func(group int32) int64 { return int64(group) }),
	}
}

func (t *transaction) record(ctx context.Context, group int32, e HistoryEntry) error {
	err := t.exec(ctx, `
		INSERT INTO clienterrors_group_history (group_id, action, user_id, user_name, note, app_version, group_ids)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`, group, e.Action, e.UserID, e.UserName, e.Note, e.AppVersion, e.GroupIDs)
	if err != nil {
		return fmt.Errorf("recording the group's history: %w", err)
	}
	return nil
}

// History returns what has happened to a group, the latest first.
func (e *Engine) History(ctx context.Context, id int64) ([]HistoryEntry, error) {
	group, err := FindGroup(ctx, e.pool, id)
	if err != nil {
		return nil, err
	}
	entries, err := store.Structs[HistoryEntry](ctx, e.pool, `
		SELECT at, action, user_id, user_name, note, app_version, group_ids FROM clienterrors_group_history
		WHERE group_id = $1 ORDER BY at DESC, id DESC LIMIT $2`, group, maxHistory)
	for i := range entries {
		entries[i].At = entries[i].At.UTC()
	}
	return entries, err
}
