package grouping

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// GroupStatus is what a person has decided about a group.
type GroupStatus string

// The statuses of a group.
const (
	GroupOpen     GroupStatus = "open"
	GroupResolved GroupStatus = "resolved"
	GroupIgnored  GroupStatus = "ignored"
)

// Valid reports whether s is one of the statuses.
func (s GroupStatus) Valid() bool { return s == GroupOpen || s == GroupResolved || s == GroupIgnored }

// SetGroupStatus sets a valid status and returns the group.
func (s *Store) SetGroupStatus(ctx context.Context, id int64, status GroupStatus) (Group, error) {
	// The lock keeps a merge from passing over a status that is being set.
	err := s.withGroupLock(ctx, func(t *GroupTx) error {
		_, err := t.tx.Exec(ctx, `
			UPDATE clienterrors_group SET status = $2, status_date = now(), regressed = false WHERE id = `+GroupByID, id, status)
		return err
	})
	if err != nil {
		return Group{}, err
	}
	return s.Group(ctx, id)
}

// versionHash stands for a signature's version in past_versions, which outlive erasure.
const versionHash = `hashtextextended(app_version, 0)`

// reopen finds the regressions among the resolved groups that have changed:
// those with a version that was first seen after they were resolved. Tabs left
// open on an earlier version are no regression. A report without a version, or
// one of a flood, cannot be told to be from such a tab.
func (t *GroupTx) reopen(ctx context.Context, resolved map[int32]int64) error {
	if len(resolved) == 0 {
		return nil
	}
	var ids []int32
	var withoutVersion []time.Time
	for id, latest := range resolved {
		ids, withoutVersion = append(ids, id), append(withoutVersion, time.UnixMicro(latest))
	}
	rows, _ := t.tx.Query(ctx, `
		UPDATE clienterrors_group g SET status = 'open', status_date = now(), regressed = true
		FROM unnest($1::int[], $2::timestamptz[]) AS changed (id, without_version)
		WHERE g.id = changed.id AND g.last_seen > g.status_date AND (g.overflow OR without_version > g.status_date OR EXISTS (
			SELECT FROM clienterrors_group_signature WHERE group_id = g.id AND `+versionHash+` <> ALL (g.past_versions)
			GROUP BY app_version HAVING min(first_seen) > g.status_date))
		RETURNING g.id`, ids, withoutVersion)
	regressed, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	return queueGroupEvents(ctx, t.tx, GroupRegressed, regressed...)
}
