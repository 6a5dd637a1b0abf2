package figures

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

// These select the hourly counts of the stored and of the thinned reports from the alerting environments,
// which are $1. Thinned reports whose times are only known to the day are left out.
const (
	storedRates = `(SELECT group_id, hour, reports FROM clienterrors_group_hour
		WHERE coalesce(cardinality($1::text[]), 0) = 0 OR environment = ANY ($1 || ''::text))`
	thinnedRates = `(SELECT coalesce(merged_into, id) AS group_id, hour, t.reports, group_id AS part, t.last_seen
		FROM clienterrors_thinned_hour t JOIN clienterrors_group ON id = group_id WHERE minutes IS NOT NULL
		AND (coalesce(cardinality($1::text[]), 0) = 0 OR environment_hash = ANY (ARRAY(SELECT hashtextextended(unnest($1 || ''::text), 0)))))`
	// allRates has the counts of the hours from $2 to $3, of all groups.
	allRates = `(
		SELECT group_id, hour, reports FROM ` + storedRates + ` s WHERE hour BETWEEN $2 AND $3 UNION ALL
		SELECT group_id, hour, reports FROM ` + thinnedRates + ` t WHERE last_seen >= $2 AND hour <= $3)`
)

// Activity is a group's reports from the alerting environments, stored and thinned.
type Activity struct {
	GroupID int64
	// Hours has a count for each clock hour, from the current one back to the group's first. It has at least two.
	Hours []int64
}

// BusyGroups returns up to some hours of the activity of the open groups that have at least minReports in the current
// and the previous clock hour together. While the figures are being rebuilt it returns none, as their history may be missing.
func (rd *Reader) BusyGroups(ctx context.Context, now time.Time, minReports, hours int) ([]Activity, error) {
	if rebuilding, err := rd.Rebuilding(ctx); rebuilding || err != nil {
		return nil, err
	}
	current := now.Truncate(time.Hour)
	rows, _ := rd.pool.Query(ctx, `
		WITH busy AS (SELECT group_id FROM `+allRates+` recent GROUP BY group_id HAVING sum(reports) >= $4)
		SELECT g.id, least((SELECT min(hour) FROM `+storedRates+` s WHERE group_id = g.id), (SELECT min(hour) FROM `+thinnedRates+` t WHERE part = ANY (parts))),
			hourly.hours, hourly.reports
		FROM busy JOIN clienterrors_group g ON g.id = busy.group_id, LATERAL (SELECT `+grouping.MergedTree+` OFFSET 0) tree (parts), LATERAL (
			SELECT array_agg(hour) AS hours, array_agg(reports) AS reports FROM (
				SELECT hour, sum(reports)::bigint AS reports FROM (
					SELECT hour, reports FROM `+storedRates+` s WHERE group_id = g.id UNION ALL
					SELECT hour, reports FROM `+thinnedRates+` t WHERE part = ANY (parts)
				) counts WHERE hour BETWEEN $5 AND $3 GROUP BY hour
			) summed
		) hourly
		WHERE g.status = 'open' AND NOT g.overflow AND g.merged_into IS NULL`,
		[]string(rd.alertEnvironments), current.Add(-time.Hour), current, minReports, current.Add(-time.Duration(hours-1)*time.Hour))

	hoursAgo := func(hour time.Time) int { return int(current.Sub(hour) / time.Hour) }
	groups, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (a Activity, err error) {
		var first time.Time
		var times []time.Time
		var reports []int64
		if err := row.Scan(&a.GroupID, &first, &times, &reports); err != nil {
			return a, err
		}
		a.Hours = make([]int64, min(max(hoursAgo(first)+1, 2), hours))
		for i, hour := range times {
			a.Hours[hoursAgo(hour)] = reports[i]
		}
		return a, nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading the groups' rates: %w", err)
	}
	return groups, nil
}

const (
	hoursInDay = 24
	// With fewer than minUsualHours of history, one incident would pass for the usual.
	minUsualHours = 6
)

// A Suggestion is a better value for WARN_PER_HOUR, or zero.
type Suggestion struct {
	// UsualPerHour is the health count of the median hour.
	UsualPerHour int64
	WarnAt       int64
}

// SuggestWarnAt returns a Suggestion if the usual hour reaches warnAt, both of the last day and of the last
// week. It suggests twice the count that nine in ten of the week's hours stay within, rounded up.
func (rd *Reader) SuggestWarnAt(ctx context.Context, now time.Time, warnAt int64) (Suggestion, error) {
	last := now.Truncate(time.Hour).Add(-time.Hour)
	day, err := rd.healthCounts(ctx, last, hoursInDay)
	if err != nil || !usuallyReaches(day, warnAt) {
		return Suggestion{}, err
	}
	// A busy week has half a million counts, so it is read again only when its last day has changed.
	week := rd.lastWeek.Load()
	if week == nil || !week.last.Equal(last) || !slices.Equal(week.lastDay, day) {
		week = &weekCounts{last: last, lastDay: day}
		if week.counts, err = rd.healthCounts(ctx, last, 7*hoursInDay); err != nil {
			return Suggestion{}, err
		}
		rd.lastWeek.Store(week)
	}
	if !usuallyReaches(week.counts, warnAt) {
		return Suggestion{}, nil
	}
	return Suggestion{week.counts[len(week.counts)/2], roundUp(2 * week.counts[(len(week.counts)-1)*9/10])}, nil
}

// weekCounts are the health counts of the week up to the hour last, and of its last day.
type weekCounts struct {
	last            time.Time
	counts, lastDay []int64
}

func usuallyReaches(sortedCounts []int64, warnAt int64) bool {
	return len(sortedCounts) >= minUsualHours && sortedCounts[len(sortedCounts)/2] >= warnAt
}

// healthCounts returns the health counts of some clock hours up to last, the lowest first. It leaves out those before the first report.
func (rd *Reader) healthCounts(ctx context.Context, last time.Time, hours int) ([]int64, error) {
	counts, err := store.Column[int64](ctx, rd.pool, `
		SELECT coalesce(reports, 0) FROM generate_series(
			greatest($2::timestamptz, (SELECT date_bin('1 hour', min(first_seen), 'epoch') FROM clienterrors_group WHERE reports > 0)), $3, '1 hour') hour
		LEFT JOIN (
			SELECT hour, sum(reports)::bigint AS reports FROM `+allRates+` counts WHERE group_id NOT IN (`+ignoredGroups+`) GROUP BY hour
		) summed USING (hour) ORDER BY 1`, []string(rd.alertEnvironments), last.Add(-time.Duration(hours-1)*time.Hour), last)
	if err != nil {
		return nil, fmt.Errorf("reading the usual health count: %w", err)
	}
	return counts, nil
}

// roundUp returns the nearest number that is at least n and has one significant digit.
func roundUp(n int64) int64 {
	unit := int64(math.Pow10(len(strconv.FormatInt(n, 10)) - 1))
	return (n + unit - 1) / unit * unit
}
