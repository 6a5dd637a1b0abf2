package grouping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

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

// A state is a status with all that belongs to it. A zero field stands for none.
type state struct {
	Status Status
	// Date is when a person set the status. For a regressed group, it is when that was resolved.
	Date        time.Time
	ResolvedIn  string
	Until       time.Time
	Regressed   bool
	RegressedIn string
}

// covers reports whether the status was set for what the group has held since then.
func (s state) covers(since time.Time) bool { return !s.Date.IsZero() && !since.After(s.Date) }

// wasResolved is true of a resolved group, and of one that has regressed since.
func (s state) wasResolved() bool { return !s.Date.IsZero() && (s.Status == Resolved || s.Regressed) }

// A groupRow is the part of a group's row that people change.
type groupRow struct {
	state
	// own is the state from before a merge. It has no Status unless the present state comes from one.
	own state

	id       int32
	app      string
	overflow bool
	revision int64
	assignee string
	// unannounced is the webhook event that waits for a report from an alerting environment.
	unannounced string

	// parent is the group into which it was merged, and root the one at the end of that chain.
	parent, root   int32
	mergedAt       time.Time
	mergedByUpload bool
}

// ownState returns the state that was set for this group itself.
func (g *groupRow) ownState() state {
	if g.own.Status != "" {
		return g.own
	}
	return g.state
}

// groupColumns are read into a groupRow. A time that is NULL becomes Go's zero time.
const (
	zeroTime     = `'0001-01-01Z'`
	groupColumns = `
		status, coalesce(status_date, ` + zeroTime + `), coalesce(resolved_in, ''), coalesce(ignored_until, ` + zeroTime + `),
		regressed, coalesce(regressed_in, ''),
		coalesce(own_status, ''), coalesce(own_status_date, ` + zeroTime + `), coalesce(own_resolved_in, ''), coalesce(own_ignored_until, ` + zeroTime + `),
		id, app, overflow, revision, coalesce(assignee, ''), coalesce(unannounced, ''),
		coalesce(merge_parent, 0), coalesce(merged_into, id), coalesce(merged_at, ` + zeroTime + `), merged_by_upload`
)

// readGroups returns the groups that meet a condition, in the order of their ids.
func readGroups(ctx context.Context, q store.Querier, where string, args ...any) ([]*groupRow, error) {
	rows, _ := q.Query(ctx, `SELECT `+groupColumns+` FROM clienterrors_group g WHERE `+where+` ORDER BY id`, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*groupRow, error) {
		var g groupRow
		return &g, row.Scan(&g.Status, &g.Date, &g.ResolvedIn, &g.Until, &g.Regressed, &g.RegressedIn,
			&g.own.Status, &g.own.Date, &g.own.ResolvedIn, &g.own.Until,
			&g.id, &g.app, &g.overflow, &g.revision, &g.assignee, &g.unannounced,
			&g.parent, &g.root, &g.mergedAt, &g.mergedByUpload)
	})
}

func readGroup(ctx context.Context, q store.Querier, id int32) (*groupRow, error) {
	groups, err := readGroups(ctx, q, `id = $1`, id)
	if len(groups) == 0 {
		return nil, cmp.Or(err, error(store.ErrNotFound))
	}
	return groups[0], nil
}

// queueSave queues the statement that stores the group's states, assignee and waiting event.
func (g *groupRow) queueSave(statements *pgx.Batch) {
	if !g.Regressed && g.unannounced == eventRegressed || g.Status != Open && g.unannounced == eventReopened {
		g.unannounced = ""
	}
	statements.Queue(`
		UPDATE clienterrors_group SET revision = revision + 1,
			status = $2, status_date = $3, resolved_in = nullif($4, ''), ignored_until = $5, regressed = $6, regressed_in = nullif($7, ''),
			own_status = nullif($8, ''), own_status_date = $9, own_resolved_in = nullif($10, ''), own_ignored_until = $11,
			assignee = nullif($12, ''), unannounced = nullif($13, '')
		WHERE id = $1`,
		g.id, g.Status, timeOrNil(g.Date), g.ResolvedIn, timeOrNil(g.Until), g.Regressed, g.RegressedIn,
		g.own.Status, timeOrNil(g.own.Date), g.own.ResolvedIn, timeOrNil(g.own.Until), g.assignee, g.unannounced)
}

// save stores a group, and adds entries to its history.
func (t *transaction) save(ctx context.Context, g *groupRow, entries ...HistoryEntry) error {
	var statements pgx.Batch
	g.queueSave(&statements)
	for _, entry := range entries {
		entry.queueInsert(&statements, g.id)
	}
	if err := t.SendBatch(ctx, &statements).Close(); err != nil {
		return fmt.Errorf("saving a group's status: %w", err)
	}
	return nil
}

func timeOrNil(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

// FindGroup returns the group with that id, or the one into which it was merged.
func FindGroup(ctx context.Context, q store.Querier, id int64) (int32, error) {
	rows, _ := q.Query(ctx, `SELECT coalesce(merged_into, id) FROM clienterrors_group WHERE id = $1::bigint AND delete_below IS NULL`, id)
	group, err := pgx.CollectOneRow(rows, pgx.RowTo[int32])
	if errors.Is(err, pgx.ErrNoRows) {
		err = store.ErrNotFound
	}
	return group, err
}

// findGroups is FindGroup for many ids. It returns each group once.
func findGroups(ctx context.Context, q store.Querier, ids []int64) ([]*groupRow, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	roots, err := store.Column[int32](ctx, q, `
		SELECT coalesce(merged_into, id) FROM clienterrors_group WHERE id = ANY ((SELECT $1::bigint[])::bigint[]) AND delete_below IS NULL`, ids)
	if len(roots) < len(ids) {
		return nil, cmp.Or(err, error(store.ErrNotFound))
	}
	return readGroups(ctx, q, `id = ANY ((SELECT $1::int[])::int[])`, roots)
}

// reopenExpired opens the groups that were ignored until a time that has come.
// Each is announced with its next report.
func (e *Engine) reopenExpired(ctx context.Context) error {
	const expired = `ignored_until <= now() AND merged_into IS NULL`
	var isDue bool
	err := e.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_group WHERE `+expired+`)`).Scan(&isDue)
	if err != nil || !isDue {
		return err
	}
	return e.write(ctx, func(t *transaction) error {
		return t.exec(ctx, `
			WITH opened AS (
				UPDATE clienterrors_group SET status = 'open', ignored_until = NULL, revision = revision + 1, unannounced = coalesce(unannounced, $1)
				WHERE `+expired+` RETURNING id)
			INSERT INTO clienterrors_group_history (group_id, action) SELECT id, 'open' FROM opened`, eventReopened)
	})
}
