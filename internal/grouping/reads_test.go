package grouping_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
)

func TestGroupList(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, app_version, create_date)
		SELECT 'test', message, user_id, version, now() - hours * interval '1 hour' FROM (VALUES
		('apple', 'ann', '1', 100), ('apple', 'ann', '1', 99), ('apple', 'ann', '2', 0),
		('berry', 'ann', '2', 50), ('berry', 'bob', '2', 10),
		('cherry', NULL, '3', 70)) v (message, user_id, version, hours)`)
	r.catchUp()
	r.setStatus(r.groupOf(4).ID, GroupIgnored)

	for want, filter := range map[string]GroupFilter{
		"apple berry cherry ": {},
		"berry cherry apple ": {Sort: ByFirstSeen},
		"berry apple cherry ": {Sort: ByUsers},
		"apple cherry ":       {Sort: ByCount, Status: GroupOpen},
		"apple berry ":        {Since: ago(24 * time.Hour)},
		"apple ":              {Until: ago(80 * time.Hour)},
		"berry ":              {Since: ago(60 * time.Hour), Until: ago(40 * time.Hour)},
		"berry apple ":        {AppVersion: "2", Sort: ByUsers},
		"berry cherry ":       {Text: "ERR"},
		"":                    {Text: "%"},
	} {
		got, pages := "", 0
		for {
			page, err := r.store.Groups(t.Context(), filter, 1)
			r.must(err)
			for _, g := range page.Groups {
				got, pages = got+g.Title+" ", pages+1
			}
			if filter.After = page.Next; page.Next == (GroupPosition{}) {
				r.equal("total", page.Total, pages)
				break
			}
		}
		r.equal(fmt.Sprintf("%+v", filter), got, want)
	}

	apple := r.groupOf(1)
	r.equal("versions", *apple.FirstVersion+*apple.LastVersion, "12")
	trends, err := r.store.Trends(t.Context(), WindowUntil(apple.LastSeen, 24, 5), apple.ID, AllGroups, 999)
	r.must(err)
	r.equal("trends", trends, map[int64][]int64{apple.ID: {2, 0, 0, 0, 1}, AllGroups: {2, 0, 2, 0, 2}, 999: {0, 0, 0, 0, 0}})

	for _, id := range []int64{0, 999, 1 << 40} {
		if _, err := r.store.SetGroupStatus(t.Context(), id, GroupResolved); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("group %d: %v", id, err)
		}
	}
}

func TestReportsOfAGroup(t *testing.T) {
	for name, minutes := range map[string]string{"in order": `(5000 - n) / 10`, "in no order": `n * 7919 % 500`, "at one time": `100`} {
		t.Run(name, func(t *testing.T) {
			r, now := newRig(t), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
			r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, app_version, route, create_date)
				SELECT 'test', CASE WHEN n %% 100 = 0 THEN 'rare' ELSE 'common' END, 'u' || n %% 7, n / 2000, '/' || n %% 300,
				       timestamptz '2026-01-01Z' - %s * interval '1 minute' FROM generate_series(1, 5000) n`, minutes)
			r.catchUp()
			for _, g := range r.groups() {
				for where, filter := range map[string]query.ReportFilter{
					`user_id = 'u3'`:                     {UserID: "u3"},
					`app_version = '0' AND route = '/0'`: {AppVersion: "0", Route: "/0"},
					`scope = 'other'`:                    {Scope: "other"},
					`create_date >= '2025-12-31 22:20Z' AND create_date < '2025-12-31 23:00Z'`: {
						Since: now.Add(-100 * time.Minute), Until: now.Add(-time.Hour),
					},
				} {
					filter.GroupID = g.ID
					r.equal(g.Title+", "+where, r.listed(filter), r.sql(`SELECT id, %d FROM assistant_client_error
						WHERE message = '%s' AND %s ORDER BY create_date DESC, id DESC`, g.ID, g.Title, where))
				}
			}
			r.equal("reports of no group", len(r.listed(query.ReportFilter{GroupID: 999})), 0)
		})
	}
}

// listed returns the id and group of the reports on all pages.
func (r *rig) listed(filter query.ReportFilter) (got [][]string) {
	for _, report := range r.allPages(filter, 200) {
		got = append(got, []string{fmt.Sprint(report.ID), fmt.Sprint(*report.GroupID)})
	}
	return got
}

func (r *rig) allPages(filter query.ReportFilter, size int) (all []query.Report) {
	for {
		page, err := query.NewStore(r.db).Reports(r.Context(), filter, size)
		r.must(err)
		if len(page) == 0 {
			return all
		}
		last := page[len(page)-1]
		all, filter.After = append(all, page...), query.Position{CreateDate: last.CreateDate, ID: last.ID}
	}
}
