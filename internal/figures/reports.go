package figures

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// groupOfReport is the group of the report r, or 0 until it has one.
const groupOfReport = `coalesce((SELECT group_ids[(r.id & 255) + 1] FROM clienterrors_group_block WHERE block = r.id >> 8), 0)`

// ReportPosition is a place in the order of reports.
type ReportPosition struct {
	CreateDate time.Time
	ID         int64
}

func (p ReportPosition) isZero() bool { return p.CreateDate.IsZero() && p.ID == 0 }

// ReportQuery selects reports. A zero field selects all.
type ReportQuery struct {
	Filter
	ID, GroupID                                                        int64
	UserID, RequestID, Scope, Route, ErrorName, ErrorCode, Browser, OS string
	Tags                                                               map[string]string
	Search                                                             Search
	// OlderThan and NewerThan select the nearest reports on one side of a position.
	OlderThan, NewerThan ReportPosition
	// Budget is how long a search towards older reports may go on, or 0 for no limit.
	Budget time.Duration
}

// ReportPage holds reports, the newest first. Those that the app inserted itself are not scrubbed.
type ReportPage struct {
	Reports []store.Report
	// StoppedAt is zero unless the budget ran out. It is then the OlderThan with which to go on.
	StoppedAt ReportPosition
}

// wholeValues returns the query's value for each column that has no index and is compared whole.
func (q ReportQuery) wholeValues() [][2]string {
	return [][2]string{
		{"app", q.App}, {"environment", q.Environment}, {"app_version", q.AppVersion}, {"scope", q.Scope}, {"route", q.Route},
		{"error_name", q.ErrorName}, {"error_code", q.ErrorCode}, {"browser", q.Browser}, {"os", q.OS},
	}
}

// conditions returns all that the report r must meet, but for its group. It also
// says whether all of that can be looked up in an index.
func (q ReportQuery) conditions() (where store.Conditions, indexed bool) {
	for _, value := range q.wholeValues() {
		where.Add(value[1] != "", "r."+value[0]+" = $%d", value[1])
	}
	where.Add(len(q.Tags) > 0, "r.tags @> $%d::jsonb", q.Tags)
	q.Search.narrowReports(&where)
	indexed = len(where.Terms) == 0 && q.GroupID == 0 || q.ID != 0 || q.UserID != "" || q.RequestID != ""

	where.Add(q.ID != 0, "r.id = $%d::bigint", q.ID)
	where.Add(q.UserID != "", "r.user_id = $%d", q.UserID)
	where.Add(q.RequestID != "", "r.request_id = $%d", q.RequestID)
	where.Add(!q.Since.IsZero(), "r.create_date >= $%d", q.Since)
	where.Add(!q.Until.IsZero(), "r.create_date < $%d", q.Until)
	where.Add(!q.OlderThan.isZero(), "(r.create_date, r.id) < ($%d, $%d::bigint)", q.OlderThan.CreateDate, q.OlderThan.ID)
	where.Add(!q.NewerThan.isZero(), "(r.create_date, r.id) > ($%d, $%d::bigint)", q.NewerThan.CreateDate, q.NewerThan.ID)
	return where, indexed
}

// Reports returns up to limit reports.
func (rd *Reader) Reports(ctx context.Context, q ReportQuery, limit int) (page ReportPage, err error) {
	page.Reports = []store.Report{}
	var group int32
	if q.GroupID != 0 {
		if group, err = grouping.FindGroup(ctx, rd.pool, q.GroupID); errors.Is(err, store.ErrNotFound) {
			return page, nil
		} else if err != nil {
			return page, err
		}
	}
	where, indexed := q.conditions()
	where.Add(group != 0, groupOfReport+" = $%d", group)
	if !indexed {
		var ids []int64
		if ids, page.StoppedAt, err = rd.search(ctx, q, group, limit); err != nil {
			return page, fmt.Errorf("searching reports: %w", err)
		}
		where.Add(ids != nil, "r.id = ANY ((SELECT $%d::bigint[])::bigint[])", ids)
		where.Add(!page.StoppedAt.isZero(), "(r.create_date, r.id) >= ($%d, $%d::bigint)", page.StoppedAt.CreateDate, page.StoppedAt.ID)
	}

	rows, _ := rd.pool.Query(ctx, fmt.Sprintf(`SELECT %s, %s FROM assistant_client_error r WHERE %s ORDER BY %s LIMIT %d`,
		store.ReportColumns, groupOfReport, where.SQL(), q.order(), limit), where.Args...)
	page.Reports, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (store.Report, error) {
		var group int64
		report, err := store.ScanReport(row, &group)
		report.GroupID = group
		return report, err
	})
	if err != nil {
		return page, fmt.Errorf("reading reports: %w", err)
	}
	if len(page.Reports) == limit {
		page.StoppedAt = ReportPosition{}
	}
	if !q.NewerThan.isZero() {
		slices.Reverse(page.Reports)
	}
	return page, nil
}

// order puts the reports that are nearest to the query's position first.
func (q ReportQuery) order() string {
	if q.NewerThan.isZero() {
		return "r.create_date DESC, r.id DESC"
	}
	return "r.create_date, r.id"
}

// horizon returns how far back the table can be searched within the query's budget, or
// zero if all of it can.
func (rd *Reader) horizon(ctx context.Context, q ReportQuery) (p ReportPosition, err error) {
	const timePerReport = 2 * time.Microsecond
	if q.Budget == 0 || !q.NewerThan.isZero() {
		return p, nil
	}
	where, _ := ReportQuery{Filter: Filter{Since: q.Since, Until: q.Until}, OlderThan: q.OlderThan}.conditions()
	where.Add(true, "r.create_date BETWEEN 'epoch' AND $%d", store.LatestTime)
	err = rd.pool.QueryRow(ctx, fmt.Sprintf(`SELECT r.create_date::timestamptz, r.id::bigint FROM assistant_client_error r WHERE %s ORDER BY %s OFFSET %d LIMIT 1`,
		where.SQL(), q.order(), max(minWalked, q.Budget/timePerReport)), where.Args...).Scan(&p.CreateDate, &p.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return p, err
}

// search returns the ids of some reports, among which are the first limit that meet
// the query. It returns nil if the table is better asked directly.
func (rd *Reader) search(ctx context.Context, q ReportQuery, group int32, limit int) (ids []int64, stoppedAt ReportPosition, err error) {
	w := newWalk(q, group)
	// The blocks that have changed since they were counted are read from the table.
	// A group's reports are those that have been counted in it, so it needs none of them.
	if group == 0 {
		w.skipped, err = store.Column[int64](ctx, rd.pool, `SELECT DISTINCT block FROM clienterrors_group_change WHERE cause <> 'regroup' LIMIT $1`, grouping.TransactionBlocks)
		if err != nil {
			return nil, stoppedAt, err
		}
		if len(w.skipped) == grouping.TransactionBlocks { // as after an upgrade or a bulk load
			stoppedAt, err = rd.horizon(ctx, q)
			return nil, stoppedAt, err
		}
	}
	found, err := w.run(ctx, rd.pool, limit)
	if err != nil {
		return nil, stoppedAt, err
	}
	if w.stopped {
		stoppedAt = ReportPosition{time.UnixMicro(w.reached.Time).UTC(), w.reached.ID}
	}
	ids = collect.Pluck(found, func(p block.Position) int64 { return p.ID })
	if len(w.skipped) == 0 {
		return ids, stoppedAt, nil
	}
	where, _ := q.conditions()
	uncounted, err := store.Column[int64](ctx, rd.pool, fmt.Sprintf(`
		SELECT r.id::bigint FROM unnest($%d::bigint[]) block, LATERAL (
			SELECT id, create_date FROM assistant_client_error r WHERE id BETWEEN block << 8 AND (block << 8) + 255 AND %s OFFSET 0
		) r ORDER BY %s LIMIT %d`, len(where.Args)+1, where.SQL(), q.order(), limit), append(where.Args, w.skipped)...)
	return append(ids, uncounted...), stoppedAt, err
}
