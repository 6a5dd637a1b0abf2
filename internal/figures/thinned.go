package figures

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// joinThinned joins to a group what has been thinned from it, and from those merged into it.
	joinThinned = `LEFT JOIN (
		SELECT coalesce(merged_into, id) AS id, sum(t.reports)::bigint AS thinned, sum(t.anonymous)::bigint AS thinned_anonymous,
			max(t.users) AS thinned_users, min(t.first_seen) AS thinned_first, max(t.last_seen) AS thinned_last, max(thinned_at) AS thinned_at
		FROM clienterrors_thinned_total t JOIN clienterrors_group ON id = group_id GROUP BY 1
	) thinned_totals USING (id)`
	// groupTotals selects the figures of all of a group's reports, after joinThinned.
	groupTotals = `
		reports + coalesce(thinned, 0) AS reports, greatest(users, thinned_users) AS users, anonymous + coalesce(thinned_anonymous, 0) AS anonymous,
		least(first_seen, thinned_first) AS first_seen, greatest(last_seen, thinned_last) AS last_seen,
		coalesce(thinned, 0) AS thinned, coalesce(thinned > thinned_anonymous, false) AS users_thinned`

	// byMinuteUpTo is the longest time for which a trend may have buckets of less than an hour.
	byMinuteUpTo = 12 * time.Hour
)

// Thinning says what the cap on stored reports has deleted.
type Thinning struct {
	// Reports counts those that retention would otherwise still keep.
	Reports int64
	// Last is when the latest of them was deleted.
	Last time.Time
}

// Thinned returns what has been thinned from a group, or from all groups if groupID is 0.
func (rd *Reader) Thinned(ctx context.Context, groupID int64) (t Thinning, err error) {
	var last *time.Time
	err = rd.pool.QueryRow(ctx, `
		SELECT coalesce(sum(thinned), 0)::bigint, max(thinned_at) FROM clienterrors_group `+joinThinned+`
		WHERE thinned > 0 AND $1::bigint IN (0, id)`, groupID).Scan(&t.Reports, &last)
	if err != nil {
		return t, fmt.Errorf("reading what was thinned: %w", err)
	}
	if last != nil {
		t.Last = *last
	}
	return t, nil
}

// thinnedHours selects the counts of thinned reports, given a condition on the row t and one for
// reading its minutes. A name is known for as long as some stored report has it.
const thinnedHours = `
	WITH names (name, hash) AS (
		SELECT name, hashtextextended(name, 0) FROM (
			SELECT value FROM clienterrors_label UNION SELECT app_version FROM clienterrors_release UNION SELECT ''
		) known (name))
	SELECT coalesce(merged_into, id), t.hour, t.first_seen, t.last_seen, t.reports, t.users, t.anonymous, CASE WHEN %[2]s THEN minutes END,
		coalesce(a.name, '` + grouping.Untracked + `'), coalesce(e.name, '` + grouping.Untracked + `'), coalesce(v.name, '` + grouping.Untracked + `')
	FROM clienterrors_thinned_hour t JOIN clienterrors_group ON id = group_id
	LEFT JOIN names a ON a.hash = app_hash LEFT JOIN names e ON e.hash = environment_hash LEFT JOIN names v ON v.hash = version_hash
	WHERE %[1]s`

// scanThinned is the part of a scan that visits thinned reports. One fact stands for those
// of an hour or, where the filter or a trend may divide that hour, for those of a minute.
func scanThinned(ctx context.Context, q store.Querier, f Filter, group int32, visit func(*block.Fact)) error {
	var where store.Conditions
	where.Add(true, "t.last_seen >= $%d", f.Since)
	where.Add(true, "t.first_seen < coalesce($%d::timestamptz, 'infinity')", orNil(f.Until))
	where.Add(group != 0, "group_id = ANY (ARRAY(SELECT id FROM clienterrors_group WHERE merged_into = $%d) || $%[1]d::int)", group)
	byMinute := fmt.Sprintf(`%t OR t.first_seen < $1 OR t.last_seen >= $2 OR least($2, now()) - $1 <= interval '%.0f hours'`,
		f.byMinute, byMinuteUpTo.Hours())

	var (
		id                int32
		hour, first, last time.Time
		whole             block.Thinned
		minutes           []int32
		origin            block.Origin
	)
	since, until := f.times()
	rows, _ := q.Query(ctx, fmt.Sprintf(thinnedHours, where.SQL(), byMinute), where.Args...)
	_, err := pgx.ForEachRow(rows, []any{
		&id, &hour, &first, &last, &whole.Reports, &whole.Users, &whole.Anonymous, &minutes, &origin.App, &origin.Environment, &origin.Version,
	}, func() error {
		if !f.mayAllow(&origin) {
			return nil
		}
		var thinned block.Thinned
		fact := block.Fact{Group: id, Origin: new(origin), Thinned: &thinned}
		visitPart := func(reports, users, from, to int64) {
			if reports == 0 || to < since || from >= until {
				return
			}
			fact.Time, thinned = max(from, since), block.Thinned{Reports: reports, Users: users, Anonymous: whole.Anonymous, Last: to}
			if from < since || to >= until || !f.allows(&origin) {
				thinned.Reports, thinned.Doubtful = 0, true
			}
			visit(&fact)
		}
		from, to := first.UnixMicro(), last.UnixMicro()
		if minutes == nil {
			visitPart(whole.Reports, whole.Users, from, to)
		}
		users := whole.Users
		if from < since || to >= until {
			users = min(users, 1)
		}
		for minute, reports := range minutes {
			start := hour.Add(time.Duration(minute) * time.Minute)
			visitPart(int64(reports), users, max(from, start.UnixMicro()), min(to, start.Add(time.Minute).UnixMicro()-1))
		}
		return nil
	})
	return err
}

// mayAllow is allows for the origin of thinned reports, any of whose names may not be known.
func (f Filter) mayAllow(o *block.Origin) bool {
	mayBe := func(wanted, name string) bool { return wanted == "" || name == wanted || name == grouping.Untracked }
	return mayBe(f.App, o.App) && mayBe(f.Environment, o.Environment) && mayBe(f.AppVersion, o.Version)
}

func orNil(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
