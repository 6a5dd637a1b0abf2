package grouping

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

// The limits of one action.
const (
	MaxGroupsAtOnce  = 10_000
	MaxNoteChars     = 4000
	MaxAssigneeChars = 255
)

var (
	// ErrStale means that a group has changed since the caller saw it.
	ErrStale = problem.New(problem.Conflict, "The group has changed since it was shown, so nothing was done.",
		"Look at its status and history again, and repeat the change if it still applies.")
	// ErrTooManyGroups refuses an action on more than MaxGroupsAtOnce groups.
	ErrTooManyGroups = problem.New(problem.Validation, fmt.Sprintf("More than %d groups are selected, so nothing was done.", MaxGroupsAtOnce),
		"Narrow the filter or the search, and repeat the action for the rest.")

	errLongNote     = problem.New(problem.Validation, "The note is too long.", fmt.Sprintf("Write up to %d characters.", MaxNoteChars))
	errLongAssignee = problem.New(problem.Validation, "The assignee is too long.", fmt.Sprintf("Give a user id of up to %d characters.", MaxAssigneeChars))
)

// Triage does what people decide about groups: it sets their statuses, notes and
// assignees, and merges and deletes them.
type Triage struct{ engine *Engine }

// NewTriage returns a Triage that takes turns with the engine's own work.
func NewTriage(e *Engine) *Triage { return &Triage{e} }

// Actor is the person who changes a group.
type Actor struct{ UserID, Name string }

// Change is a person's decision about groups. An empty Status or a nil field changes
// nothing, and a pointer to a zero value clears.
type Change struct {
	Status Status
	// ResolvedIn is the first version with the fix. It counts only for a resolved group.
	ResolvedIn *string
	// Until is when an ignored group opens again. It counts only for such a group.
	Until    *time.Time
	Assignee *string
	// Note is the team's own text and no report, so it is stored as it was typed.
	Note string
	By   Actor
	// IfRevision is the revision of the group as the person saw it, or nil for any.
	IfRevision *int64
}

// Update makes a change to each of the groups, or to none, and returns their number. To repeat
// the last change does nothing, whatever its IfRevision, so a double click is harmless.
func (tr *Triage) Update(ctx context.Context, ids []int64, change Change) (groups int, err error) {
	switch {
	case len(ids) > MaxGroupsAtOnce:
		return 0, ErrTooManyGroups
	case utf8.RuneCountInString(change.Note) > MaxNoteChars:
		return 0, errLongNote
	case change.Assignee != nil && utf8.RuneCountInString(*change.Assignee) > MaxAssigneeChars:
		return 0, errLongAssignee
	}
	if change.ResolvedIn != nil {
		// The version is scrubbed as a report's is, so that the two can be compared.
		change.ResolvedIn = new(tr.engine.cleanText("appVersion", strings.TrimSpace(*change.ResolvedIn)))
	}
	err = tr.engine.write(ctx, func(t *transaction) error {
		found, err := findGroups(ctx, t, ids)
		if err != nil {
			return err
		}
		groups = len(found)
		return t.update(ctx, found, ids, change)
	})
	return groups, err
}

func (t *transaction) update(ctx context.Context, groups []*groupRow, asked []int64, change Change) error {
	// The database's clock stamps the reports, with which the date of a status is compared.
	var now time.Time
	if err := t.QueryRow(ctx, `SELECT clock_timestamp()`).Scan(&now); err != nil {
		return err
	}
	hasNote, err := store.Pairs[int32, bool](ctx, t, `
		SELECT g.id, true FROM unnest($1::int[]) g (id), LATERAL (
			SELECT note, user_id FROM clienterrors_group_history WHERE group_id = g.id ORDER BY id DESC LIMIT 1
		) last WHERE note = $2 AND coalesce(user_id, '') = $3`, idsOf(groups), change.Note, asText(change.By.UserID))
	if err != nil {
		return fmt.Errorf("reading the last notes: %w", err)
	}

	var statements pgx.Batch
	for _, g := range groups {
		entries := change.apply(g, now)
		switch {
		case len(entries) > 0:
			g.queueSave(&statements)
		case change.Note != "" && !hasNote[g.id]:
			entries = []HistoryEntry{change.By.entry(actionNote, nil)}
		default:
			continue
		}
		// The id that was asked for differs if that group has been merged into another.
		if change.IfRevision != nil && (*change.IfRevision != g.revision || int64(g.id) != asked[0]) {
			return ErrStale
		}
		entries[len(entries)-1].Note = collect.OrNil(change.Note)
		for _, entry := range entries {
			entry.queueInsert(&statements, g.id)
		}
	}
	if err := t.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("saving the change: %w", err)
	}
	return nil
}

// apply changes g's assignee and state, and returns an entry for each that is now different.
func (c Change) apply(g *groupRow, now time.Time) (entries []HistoryEntry) {
	if c.Assignee != nil && *c.Assignee != g.assignee {
		g.assignee = *c.Assignee
		entry := c.By.entry(actionAssigned, nil)
		entry.Assignee = collect.OrNil(g.assignee)
		entries = append(entries, entry)
	}

	next := g.state
	if status := cmp.Or(c.Status, g.Status); status != g.Status {
		next = state{Status: status}
	}
	if next.Status == Resolved && c.ResolvedIn != nil {
		next.ResolvedIn = *c.ResolvedIn
	}
	if next.Status == Ignored && c.Until != nil {
		next.Until = c.Until.Truncate(time.Microsecond)
	}
	if next.Status == g.Status && next.ResolvedIn == g.ResolvedIn && next.Until.Equal(g.Until) {
		return entries
	}
	next.Date = now
	g.state, g.own = next, state{}
	return append(entries, c.By.statusEntry(next))
}

func idsOf(groups []*groupRow) []int32 {
	return collect.Pluck(groups, func(g *groupRow) int32 { return g.id })
}

// maxAssignees bounds the list of Assignees.
const maxAssignees = 100

// Assignees returns those who have groups or have changed one, in alphabetical order.
func (tr *Triage) Assignees(ctx context.Context) ([]string, error) {
	return store.Column[string](ctx, tr.engine.pool, `
		SELECT min(person) FROM (
			SELECT assignee COLLATE "C" FROM clienterrors_group UNION SELECT user_id FROM clienterrors_group_history
		) people (person) WHERE person IS NOT NULL GROUP BY lower(person) ORDER BY lower(person) LIMIT $1`, maxAssignees)
}
