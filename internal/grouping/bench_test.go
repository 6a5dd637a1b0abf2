package grouping

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

var tableSize = flag.Int("reports", 1_000_000, "the reports on which BenchmarkReads runs")

// traffic describes reports in SQL terms of their number n and their bug.
type traffic struct{ bug, user, age string }

const skewed = `CASE WHEN n % 100 < 2 THEN n / 100 % 5000 ELSE floor(5000 ^ random())::int - 1 END`

// fill inserts reports of about 1 KB with signatures, as the service would.
func (r *rig) fill(t traffic, from, count int) {
	for end := from + count; from < end; from += 50_000 {
		r.sql(`INSERT INTO assistant_client_error (create_date, user_id, scope, error_name, message, stack, app_version, browser, os, route, signature)
			SELECT now() - %s, 'user-' || %s, 'window.error', 'Error', 'Could not load ' || word(bug),
			       E'Error\n    at ' || word(bug) || ' (https://app.test/assets/' || word(bug) || '.js:1:' || bug || ')' ||
			       repeat(E'\n    at render (https://app.test/assets/vendor-uuMDpqb3.js:8:48166)', 12),
			       '1.' || bug %% 7, 'Chrome ' || 150 + n %% 7, (ARRAY['Windows 10', 'macOS 15', 'Android 16'])[1 + n %% 3],
			       '/products/' || floor(2000 * random() ^ 3), hashint8extended(bug, 0) | 1
			FROM (SELECT n, (%s)::bigint AS bug FROM generate_series(%d, %d) n OFFSET 0) reports`,
			t.age, t.user, t.bug, from, min(from+50_000, end)-1)
	}
}

// BenchmarkPass gives the worker's time for each report, when a pass finds four
// seconds of 25,000 reports a second.
func BenchmarkPass(b *testing.B) {
	const pass, now = 100_000, `interval '0'`
	for _, c := range []struct {
		name string
		traffic
	}{
		{"20 bugs, 5,000 users", traffic{`n % 20`, `floor(random() * 5000)`, now}},
		{"5,000 bugs, 5,000 users", traffic{skewed, `floor(random() * 5000)`, now}},
		{"20 bugs, 50,000 users", traffic{`n % 20`, `floor(random() * 50000)`, now}},
		{"all unique, 5,000 users", traffic{`n`, `floor(random() * 5000)`, now}},
	} {
		b.Run(c.name, func(b *testing.B) {
			r, filled := newRig(b), 0
			for range 3 { // until the groups are open and the budgets spent
				r.fill(c.traffic, filled, pass)
				r.catchUp()
				filled += pass
			}
			for b.Loop() {
				b.StopTimer()
				r.fill(c.traffic, filled, pass)
				filled += pass
				b.StartTimer()
				r.catchUp()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pass), "µs/report")
		})
	}
}

// BenchmarkReads runs each query of the console and the JSON routes on 30 days
// of reports in 5,000 skewed groups.
func BenchmarkReads(b *testing.B) {
	r, ctx := newRig(b), b.Context()
	r.fill(traffic{skewed, `floor(random() * 50000)`, fmt.Sprintf(`interval '30 days' * (1 - n / %d.0)`, *tableSize)}, 0, *tableSize)
	start := time.Now()
	r.catchUp()
	b.Logf("grouped %d reports into %d groups in %s", *tableSize, len(r.groups()), time.Since(start))
	r.sql(`ANALYZE`)

	top, err := r.store.Groups(ctx, store.GroupFilter{Sort: store.ByCount}, 50)
	r.must(err)
	var ids []int64
	for _, g := range top.Groups {
		ids = append(ids, g.ID)
	}
	list := func(f store.GroupFilter) func() (any, error) {
		return func() (any, error) { return r.store.Groups(ctx, f, 50) }
	}
	trends := func(ids ...int64) func() (any, error) {
		return func() (any, error) { return r.store.Trends(ctx, store.WindowUntil(time.Now(), 24, 30), ids...) }
	}
	reports := func(choice string) func() (any, error) {
		filter := store.ReportFilter{GroupID: r.number(`SELECT id FROM clienterrors_group %s LIMIT 1`, choice)}
		return func() (any, error) { return r.store.Reports(ctx, filter, 50) }
	}
	for _, c := range []struct {
		name string
		read func() (any, error)
	}{
		{"list", list(store.GroupFilter{Status: store.GroupOpen})},
		{"list by users, one day", list(store.GroupFilter{Sort: store.ByUsers, Since: ago(240 * time.Hour), Until: ago(216 * time.Hour)})},
		{"list by version and text", list(store.GroupFilter{AppVersion: "1.3", Text: "load wh"})},
		{"sparklines of the 50 largest", trends(ids...)},
		{"all reports by day", trends(store.AllGroups)},
		{"versions", func() (any, error) { return r.store.AppVersions(ctx, 50) }},
		{"group", func() (any, error) { return r.store.Group(ctx, ids[0]) }},
		{"breakdown", func() (any, error) { return r.store.GroupBreakdown(ctx, ids[0]) }},
		{"set status", func() (any, error) { return r.store.SetGroupStatus(ctx, ids[0], store.GroupOpen) }},
		{"reports of the largest", reports(`ORDER BY reports DESC`)},
		{"reports of the smallest", reports(`ORDER BY reports`)},
		{"reports, most by id", reports(`WHERE reports <= 4000 ORDER BY reports DESC`)},
		{"reports, fewest by hour", reports(`WHERE reports > 4000 ORDER BY reports`)},
		{"erase a user", func() (any, error) {
			return r.store.Erase(ctx, r.sql(`SELECT user_id FROM assistant_client_error ORDER BY id LIMIT 1`)[0][0])
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := c.read(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
