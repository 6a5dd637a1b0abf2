package grouping_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
)

// grouped is the reports with their groups.
const grouped = `(SELECT r.*, group_id FROM assistant_client_error r JOIN clienterrors_report_group g ON g.report_id = r.id) r`

// recount selects, in the form of figuresOf, the figures of some reports.
const recount = `count(*), count(DISTINCT user_id), count(*) FILTER (WHERE user_id IS NULL),
	(extract(epoch FROM min(create_date)) * 1000000)::bigint, (extract(epoch FROM max(create_date)) * 1000000)::bigint`

func figuresOf(f figures.Figures) []string {
	if f.Count == 0 {
		return []string{"0", "0", "0", "", ""}
	}
	return texts(f.Count, f.Users, f.Anonymous, f.FirstSeen.UnixMicro(), f.LastSeen.UnixMicro())
}

func texts(values ...any) (result []string) {
	for _, value := range values {
		result = append(result, fmt.Sprint(value))
	}
	return result
}

// audit works out all that is stored afresh from the reports, and compares.
func (r *rig) audit() {
	r.Helper()
	r.equal("reports without a group", r.sql(`SELECT id FROM assistant_client_error EXCEPT SELECT report_id FROM clienterrors_report_group`), [][]string(nil))
	r.equal("totals",
		r.sql(`SELECT id, reports, users, anonymous, first_seen, last_seen, first_report_id, last_report_id, first_version, last_version
			FROM clienterrors_group WHERE merged_into IS NULL OR reports + users + anonymous <> 0 ORDER BY 1`),
		r.sql(`SELECT group_id, count(*), count(DISTINCT user_id), count(*) FILTER (WHERE user_id IS NULL), min(create_date), max(create_date),
			(array_agg(id ORDER BY create_date, id))[1], (array_agg(id ORDER BY create_date DESC, id DESC))[1],
			(array_agg(app_version ORDER BY create_date, id))[1], (array_agg(app_version ORDER BY create_date DESC, id DESC))[1]
			FROM `+grouped+` GROUP BY 1 ORDER BY 1`))
	r.equal("hours",
		r.sql(`SELECT group_id, hour, sum(reports) FROM clienterrors_group_hour GROUP BY 1, 2 ORDER BY 1, 2`),
		r.sql(`SELECT group_id, date_trunc('hour', create_date), count(*) FROM `+grouped+` GROUP BY 1, 2 ORDER BY 1, 2`))
	r.equal("users",
		r.sql(`SELECT user_id FROM clienterrors_group_user ORDER BY 1`),
		r.sql(`SELECT DISTINCT user_id FROM assistant_client_error WHERE user_id IS NOT NULL ORDER BY 1`))
	r.equal("blocks",
		r.sql(`SELECT block, cardinality(array_remove(group_ids, NULL)) FROM clienterrors_group_block ORDER BY 1`),
		r.sql(`SELECT id >> 8, count(*) FROM assistant_client_error GROUP BY 1 ORDER BY 1`))
	r.equal("the reports of signatures",
		r.sql(`SELECT coalesce(merged_into, id), sum(s.reports) FROM clienterrors_group_signature s JOIN clienterrors_group ON id = group_id GROUP BY 1 ORDER BY 1`),
		r.sql(`SELECT id, reports FROM clienterrors_group WHERE merged_into IS NULL AND NOT overflow ORDER BY 1`))
	r.equal("signatures without their sample", r.sql(`SELECT signature FROM clienterrors_group_signature s JOIN clienterrors_group g ON g.id = group_id
		WHERE NOT EXISTS (SELECT FROM clienterrors_report_group WHERE report_id = sample_id AND group_id = coalesce(merged_into, g.id))`), [][]string(nil))
}

// auditLabels holds while no app or environment is untracked.
func (r *rig) auditLabels() {
	r.Helper()
	r.equal("hours by origin",
		r.sql(`SELECT * FROM clienterrors_group_hour ORDER BY 1, 2, 3, 4, 5`),
		r.sql(`SELECT group_id, date_trunc('hour', create_date), coalesce(app, '') COLLATE "C", coalesce(environment, '') COLLATE "C",
			coalesce(app_version, '') COLLATE "C", count(*) FROM `+grouped+` GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5`))
	r.equal("labels",
		r.sql(`SELECT kind, value, reports FROM clienterrors_label ORDER BY 1, 2`),
		r.sql(`SELECT kind, value, count(*) FROM assistant_client_error, LATERAL (VALUES ('app', app), ('environment', environment)) l (kind, value)
			WHERE value IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2`))
}

func whereOf(f figures.Filter) string {
	where := "true"
	for column, value := range map[string]string{"app": f.App, "environment": f.Environment, "app_version": f.AppVersion} {
		if value != "" {
			where += fmt.Sprintf(" AND %s = '%s'", column, value)
		}
	}
	for comparison, t := range map[string]time.Time{">=": f.Since, "<": f.Until} {
		if !t.IsZero() {
			where += fmt.Sprintf(" AND create_date %s '%s'", comparison, t.Format(time.RFC3339Nano))
		}
	}
	return where
}

// auditFilter compares every figure that the engine gives under a filter with a recount.
func (r *rig) auditFilter(f figures.Filter, sort figures.Sort) {
	r.Helper()
	where, window := whereOf(f), figures.WindowUntil(time.Now(), 6, 12)
	trend := func(and string) string {
		return r.sql(`SELECT '[' || string_agg(coalesce(reports, 0)::text, ' ' ORDER BY bucket) || ']' FROM generate_series(0, 11) bucket LEFT JOIN (
			SELECT floor((extract(epoch FROM create_date) - %d) / 21600) AS bucket, count(*) AS reports FROM `+grouped+` WHERE %s GROUP BY 1
		) counts USING (bucket)`, window.Start.Unix(), where+and)[0][0]
	}
	key := map[figures.Sort]int{figures.ByCount: 2, figures.ByUsers: 3, figures.ByFirstSeen: 5, figures.ByLastSeen: 6}[sort]

	var listed [][]string
	var groups []figures.Group
	query := figures.GroupQuery{Filter: f, Sort: sort, Limit: 9, Window: window}
	first := r.list(query)
	for page := first; ; page = r.list(query) {
		for _, g := range page.Groups {
			groups, listed = append(groups, g), append(listed, append(texts(g.ID), figuresOf(g.Filtered)...))
		}
		if query.After = page.Next; page.Next == (figures.Position{}) {
			break
		}
	}
	r.equal("groups where "+where, listed, r.sql(`SELECT group_id, `+recount+` FROM `+grouped+` WHERE %s GROUP BY 1 ORDER BY %d DESC, 1 DESC`, where, key))
	r.equal("their number", first.Total, len(listed))
	r.equal("all groups together", figuresOf(first.Overall), r.sql(`SELECT `+recount+` FROM `+grouped+` WHERE %s`, where)[0])
	r.equal("their trend", fmt.Sprint(first.Trend), trend(""))

	releases, err := r.Releases(r.Context(), f)
	r.must(err)
	listed = nil
	for _, release := range releases {
		listed = append(listed, append(texts(text(release.App), release.AppVersion), figuresOf(release.Figures)...))
	}
	slices.SortStableFunc(listed, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	r.equal("releases where "+where, listed,
		r.sql(`SELECT coalesce(app, ''), app_version, `+recount+` FROM `+grouped+` WHERE %s AND app_version <> '' GROUP BY 1, 2 ORDER BY 1, 2 DESC`, where))

	for _, g := range groups[:min(len(groups), 2)] {
		and := fmt.Sprint(" AND group_id = ", g.ID)
		r.equal("a listed group's trend", fmt.Sprint(g.Trend), trend(and))
		r.auditGroup(g, f, window, where+and)
	}
}

func (r *rig) auditGroup(listed figures.Group, f figures.Filter, window figures.Window, where string) {
	r.Helper()
	detail, err := r.Group(r.Context(), listed.ID, f, window)
	r.must(err)
	detail.GroupedBy = listed.GroupedBy // Its own page also tells of merges.
	if f.Environment != "" {
		detail.IntroducedIn = listed.IntroducedIn // Its own page gives the first release in that environment.
	}
	r.equal("the group on its own", detail.Group, listed)

	var got [][]string
	b := detail.Breakdown
	for facet, shares := range [][]figures.Share{b.Versions, b.Environments, b.Browsers, b.OS, b.Routes} {
		for _, s := range shares {
			got = append(got, texts(facet+1, s.Value, s.Count))
		}
	}
	r.equal("the breakdown where "+where, got, r.sql(`
		SELECT facet, coalesce(value, '') COLLATE "C", count(*) FROM `+grouped+`,
		unnest(ARRAY[app_version::text, environment, browser, os, route]) WITH ORDINALITY v (value, facet)
		WHERE %s GROUP BY 1, 2 ORDER BY 1, 3 DESC, 2`, where))

	page, err := r.Users(r.Context(), listed.ID, f, 0, 1000)
	users, total := page.Users, page.Total
	r.must(err)
	got = nil
	for _, u := range users {
		got = append(got, texts(u.UserID, u.Count, u.LatestReportID))
	}
	r.equal("the number of users", int64(total), listed.Filtered.Users)
	r.equal("the users where "+where, got, r.sql(`
		SELECT user_id, count(*), (array_agg(id ORDER BY create_date DESC, id DESC))[1] FROM `+grouped+`
		WHERE %s AND user_id IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, max(create_date) DESC, 3 DESC`, where))

	r.equal("the reports where "+where, r.found(figures.ReportQuery{Filter: f, GroupID: listed.ID}),
		r.sql(`SELECT id FROM `+grouped+` WHERE %s ORDER BY create_date DESC, id DESC`, where))
}

// found returns the ids of the reports on all pages.
func (r *rig) found(q figures.ReportQuery) (ids [][]string) {
	r.Helper()
	const limit = 150
	for {
		page, err := r.Reports(r.Context(), q, limit)
		r.must(err)
		for _, report := range page.Reports {
			ids, q.OlderThan = append(ids, texts(report.ID)), figures.ReportPosition{CreateDate: report.CreateDate, ID: report.ID}
		}
		if !page.StoppedAt.CreateDate.IsZero() {
			q.OlderThan = page.StoppedAt
		} else if len(page.Reports) < limit {
			return ids
		}
	}
}
