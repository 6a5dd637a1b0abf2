package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// thinTo thins the reports down to limit, and returns how many are then stored.
func (r *rig) thinTo(limit int64) int64 {
	r.Helper()
	r.catchUp()
	stored, err := r.Counted(r.Context())
	r.must(err)
	thinned, err := r.Thin(r.Context(), max(0, stored-limit), nil)
	r.must(err)
	r.equal("the reports that are left", r.number(`SELECT count(*) FROM assistant_client_error`), stored-thinned)
	return stored - thinned
}

func TestThinningTakesTheOldestOfTheLargestGroups(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (scope, message)
		SELECT 'test', CASE WHEN n %% 100 = 0 THEN 'rare' WHEN n %% 4 = 0 THEN 'common' ELSE 'storm' END FROM generate_series(1, 1000) n`)
	for _, step := range []struct {
		limit int64
		left  string
	}{
		{500, "[[common 240 4 996 8] [rare 10 100 1000 200] [storm 250 1 999 669]]"},
		{389, "[[common 190 4 996 216] [rare 10 100 1000 200] [storm 189 1 999 750]]"},
		{0, "[[common 2 4 996 996] [rare 2 100 1000 1000] [storm 2 1 999 999]]"},
	} {
		r.thinTo(step.limit)
		r.shows("each group's size, first, last and second report", step.left,
			r.sql(`SELECT message, count(*), min(id), max(id), (array_agg(id ORDER BY id))[2] FROM assistant_client_error GROUP BY 1 ORDER BY 1`))
	}
}

func TestTheCapHoldsThoughAGroupKeepsAReportOfEachRelease(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (scope, message, app_version)
		SELECT 'test', bug, CASE WHEN bug = 'lasting' THEN '1.' || n %% 30 END FROM generate_series(1, 60) n, unnest('{lasting, other}'::text[]) bug`)
	r.equal("stored", r.thinTo(40), int64(40))
	r.shows("releases", "30", r.number(`SELECT count(DISTINCT app_version) FROM assistant_client_error`))
}

// kept lists all that thinning must leave as it is under a filter, and then the numbers of users, which may only fall.
func (r *rig) kept(f figures.Filter, w figures.Window) (exact []string, users []figures.Figures) {
	r.Helper()
	add := func(of figures.Figures, values ...any) {
		exact, users = append(exact, fmt.Sprint(of.Count, of.Anonymous, of.CountIsLowerBound, values)), append(users, of)
	}
	page := r.list(figures.GroupQuery{Filter: f, Sort: figures.ByCount, Window: w})
	add(page.Overall, page.Trend)
	for _, g := range page.Groups {
		add(g.Filtered, g.ID, g.Trend, g.Count, g.Users, g.FirstSeen, g.LastSeen, text(g.IntroducedIn), g.Filtered.FirstSeen.Truncate(time.Minute))
	}
	for _, g := range page.Groups[:min(len(page.Groups), 2)] {
		detail, err := r.Group(r.Context(), g.ID, f, w)
		r.must(err)
		add(detail.Filtered, detail.Trend, detail.Breakdown.Versions, detail.Breakdown.Environments)
	}
	releases, err := r.Releases(r.Context(), f)
	r.must(err)
	for _, release := range releases {
		add(release.Figures, text(release.App), release.AppVersion, release.NewGroups)
	}
	return exact, users
}

func TestThinningLeavesTheFiguresAsTheyWere(t *testing.T) {
	testkit.Slow(t)
	r, now := newRig(t, "production"), time.Now()
	random := rand.New(rand.NewPCG(*seed, 3))
	rates := func() string {
		busy, err := r.BusyGroups(t.Context(), now, 1, 100)
		r.must(err)
		byGroup := map[int64][]int64{}
		for _, a := range busy {
			byGroup[a.GroupID] = a.Hours
		}
		suggestion, err := r.SuggestWarnAt(t.Context(), now, 1)
		r.must(err)
		return fmt.Sprint(byGroup, suggestion)
	}
	for round := range 3 {
		r.sql(`SELECT setseed(0.%d);
			INSERT INTO assistant_client_error (create_date, user_id, scope, message, app, environment, app_version)
			SELECT now() - random() ^ 2 * interval '60 hours', nullif('u' || floor(random() * 10), 'u9'), 'test', 'broke ' || word(floor(4 * random() ^ 3)::int),
				(ARRAY['shop'])[floor(random() * 2)], (ARRAY['production', 'staging'])[floor(random() * 3)], nullif('1.' || floor(random() * 3), '1.0')
			FROM generate_series(1, 2000)`, round)
		r.catchUp()
		// The counts are by the minute, so those filters are exact that start and end on one.
		minute := func(t time.Time) time.Time { return t.Truncate(time.Minute) }
		filters := []figures.Filter{{}, {Since: minute(ago(2 * time.Hour))}}
		windows := []figures.Window{figures.WindowUntil(now, 6, 12), {Start: filters[1].Since, Step: 5 * time.Minute, Buckets: 25}}
		for range 4 {
			f := randomFilter(random)
			f.Since, f.Until = minute(f.Since), minute(f.Until)
			filters, windows = append(filters, f), append(windows, figures.WindowUntil(now, 1, 24))
		}
		var exact [][]string
		var users [][]figures.Figures
		for i, f := range filters {
			e, u := r.kept(f, windows[i])
			exact, users = append(exact, e), append(users, u)
		}
		before := rates()

		r.equal("stored", r.thinTo(300), int64(300))
		r.audit()
		r.equal("the rates of groups, and the suggested threshold", rates(), before)
		for i, f := range filters {
			e, u := r.kept(f, windows[i])
			r.equal(fmt.Sprintf("the figures under %+v", f), e, exact[i])
			for j, after := range u {
				if was := users[i][j].Users; after.Users > was || after.Users < was && !after.UsersIsLowerBound {
					t.Fatalf("under %+v, %d users became %+v", f, was, after)
				}
			}
		}
	}
}

// storm inserts n reports of a bug, all within the minute that began some hours ago.
func (r *rig) storm(message string, hoursAgo, n int) figures.Group {
	r.Helper()
	r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, app_version, environment, create_date)
		SELECT 'test', '%s', 'user' || n, 'zelda-build', 'zelda-laptop', date_trunc('minute', now()) - interval '%d hours' + n * interval '100 ms'
		FROM generate_series(1, %d) n`, message, hoursAgo, n)
	r.catchUp()
	return r.groupOf(r.number(`SELECT max(id) FROM assistant_client_error`))
}

func TestAFigureThatThinningLeavesUnsureSaysSo(t *testing.T) {
	r := newRig(t)
	g := r.storm("storm", 2, 100)
	r.thinTo(10)
	whole, err := r.Group(t.Context(), g.ID, figures.Filter{Since: ago(24 * time.Hour)}, figures.Window{})
	r.must(err)
	f, b := whole.Filtered, whole.Breakdown
	r.shows("all of it", "100 90 false 100 true 10 true", f.Count, f.Thinned, f.CountIsLowerBound, f.Users, f.UsersIsLowerBound, b.Stored, b.IsLowerBound)
	f = r.list(figures.GroupQuery{Filter: figures.Filter{Since: g.FirstSeen.Add(5 * time.Second)}}).Groups[0].Filtered
	r.shows("a part of the minute", "9 true", f.Count, f.CountIsLowerBound)
}

func TestThinnedCountsFollowMergesAndEndWithRetentionOrDeletion(t *testing.T) {
	r := newRig(t)
	a, b := r.storm("apple", 5, 100), r.storm("berry", 5, 50)
	r.storm("apple", 2, 30)
	counts := func() (counts []int64) {
		for _, g := range r.list(figures.GroupQuery{Sort: figures.ByCount}).Groups {
			counts = append(counts, g.Count, g.Users)
		}
		return counts
	}
	r.must(r.Merge(t.Context(), a.ID, []int64{b.ID}, grouping.Actor{}))
	r.thinTo(0)
	r.shows("merged", "180", counts()[0])
	r.must(r.Unmerge(t.Context(), a.ID, nil, grouping.Actor{}))
	r.shows("apart again", "[130 99 50 49]", counts())
	r.shows("reported text in the counts", "[]", r.sql(`SELECT 1 FROM clienterrors_thinned_hour t WHERE t::text LIKE '%%zelda%%'`))

	_, err := r.Delete(t.Context(), []int64{b.ID})
	r.must(err)
	r.must(r.ExpireThinned(t.Context(), ago(3*time.Hour)))
	r.shows("after retention", "[31 29]", counts())
	r.must(r.ExpireThinned(t.Context(), time.Now()))
	r.shows("rows left", "0", r.number(`SELECT (SELECT count(*) FROM clienterrors_thinned_hour) + count(*) FROM clienterrors_thinned_total`))
}

// A storm goes on beside a trickle of rare bugs, whose reports are spared and so leave nearly empty blocks behind.
func TestEveryTableLevelsOffAtAFixedCap(t *testing.T) {
	testkit.Slow(t)
	const limit, rounds = 1500, 12
	r := newRig(t)
	// liveBytes leaves out what a vacuum would remove.
	liveBytes := func() map[string]int64 {
		sizes := map[string]int64{}
		for _, table := range r.sql(`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`) {
			sizes[table[0]] = r.number(`SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM %s t`, table[0])
		}
		return sizes
	}
	var halfway map[string]int64
	for round := range rounds {
		r.sql(`INSERT INTO assistant_client_error (signature, scope, message, user_id, route, create_date)
			SELECT 1 + bug, 'test', 'broke ' || word(bug), 'user' || %d + n, '/' || n %% 50, timestamptz '2026-01-01Z' + interval '%[1]d ms'
			FROM generate_series(1, 5120) n, LATERAL (SELECT CASE WHEN n %% 256 = 0 THEN n / 256 %% 10 + 1 ELSE 0 END) b (bug)`, round*5120)
		r.equal("stored", r.thinTo(limit), int64(limit))
		if round == rounds/2-1 {
			halfway = liveBytes()
		}
	}
	// Twice as many blocks hold a rare report by now. Each may cost what the report itself does, and no more.
	const bytesPerSparedReport = 250
	for table, size := range liveBytes() {
		allowed := halfway[table]*11/10 + 100
		if table == "clienterrors_group_block" {
			allowed = halfway[table] + bytesPerSparedReport*rounds/2*20
		}
		if size > allowed {
			t.Errorf("%s grew from %d to %d bytes", table, halfway[table], size)
		}
	}
}
