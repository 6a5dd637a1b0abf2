package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
)

func (r *rig) healthCount() int64 {
	r.Helper()
	reports, err := r.CountLastHour(r.Context(), 1_000_000)
	r.must(err)
	return reports
}

func TestHealthCountsAllButIgnoredGroupsWhetherGroupedOrNot(t *testing.T) {
	for name, environments := range map[string][]string{"everywhere": nil, "in production": {"production"}} {
		t.Run(name, func(t *testing.T) {
			r, random := newRig(t, environments...), rand.New(rand.NewPCG(*seed, 4))
			compare := func(when string) {
				t.Helper()
				r.equal(when, r.healthCount(), r.number(`
					SELECT count(*) FROM assistant_client_error r
					LEFT JOIN clienterrors_report_group rg ON rg.report_id = r.id LEFT JOIN clienterrors_group g ON g.id = group_id
					WHERE create_date BETWEEN now() - interval '1 hour' AND now() AND status IS DISTINCT FROM 'ignored'
					AND (%t OR coalesce(environment, 'production') = 'production')`, environments == nil))
			}
			for round := range 5 {
				r.sql(`SELECT setseed(0.%d);
					INSERT INTO assistant_client_error (scope, message, environment, create_date)
					SELECT 'test', 'broke ' || word(floor(random() * 4)::int), (ARRAY['production', 'staging'])[floor(random() * 3)],
						now() - (ARRAY[1, 30, 50, 70, -10])[1 + floor(random() * 5)] * interval '1 minute' FROM generate_series(1, 600)`, round)
				compare("before grouping")
				r.catchUp()
				r.setStatus(pick(random, r.groups()...).ID, pick(random, grouping.Ignored, grouping.Ignored, grouping.Resolved))
				compare("after grouping")
				r.sql(`DELETE FROM assistant_client_error WHERE id %% 700 = %d`, round)
				compare("after a delete")
			}
			r.sql(`INSERT INTO clienterrors_group_change SELECT generate_series(1000, 3000)`)
			compare("far behind")
			r.catchUp()
			r.sql(`ALTER TABLE assistant_client_error DISABLE TRIGGER USER;
				INSERT INTO assistant_client_error (scope, message) SELECT 'test', 'unnoticed' FROM generate_series(1, 600)`)
			compare("with the triggers off")
		})
	}
}

func TestReportsBoundForAnIgnoredGroupCountOnlyIfGroupingStalls(t *testing.T) {
	r := newRig(t)
	insert := func(signature int, noise, age string) {
		r.sql(`INSERT INTO assistant_client_error (signature, scope, message, noise, create_date)
			VALUES (%d, 'test', 'broke ' || word(%[1]d), %s, now() - interval '%s')`, signature, noise, age)
	}
	insert(1, "NULL", "1 minute")
	r.catchUp()
	r.setStatus(r.groups()[0].ID, grouping.Ignored)
	insert(1, "NULL", "0")
	insert(2, "'extension'", "1 minute")
	r.shows("just arrived, and noise", "0", r.healthCount())
	r.sql(`UPDATE assistant_client_error SET create_date = now() - interval '1 minute'`)
	r.shows("stalled", "1", r.healthCount())

	r.catchUp()
	r.shows("grouped", "0", r.healthCount())
	r.setStatus(r.groupOf(3).ID, grouping.Open)
	insert(2, "'extension'", "0")
	r.shows("noise that a person has opened", "2", r.healthCount())
	r.sql(`UPDATE clienterrors_group SET ignored_until = now() WHERE status = 'ignored'`)
	r.shows("ignored until a time that has passed", "4", r.healthCount())
}

func TestThinnedReportsCountForHealthUnlessIgnored(t *testing.T) {
	for environment, want := range map[string]string{"zelda-laptop": "150 50 [50]", "production": "0 0 []"} {
		t.Run(environment, func(t *testing.T) {
			r := newRig(t, environment)
			ignored, _ := r.storm("apple", 0, 100), r.storm("berry", 0, 50)
			r.sql(`UPDATE assistant_client_error SET create_date = create_date - interval '5 minutes'`)
			r.thinTo(10)
			before := r.healthCount()
			r.setStatus(ignored.ID, grouping.Ignored)
			page := r.list(figures.GroupQuery{Window: figures.WindowUntil(time.Now(), 24, 1)})
			r.shows("the trend, and its ignored part", "[150] [100]", page.Trend, page.IgnoredTrend)
			causes, err := r.LastHour(t.Context(), 5)
			r.must(err)
			var counts []int64
			for _, g := range causes {
				counts = append(counts, g.Filtered.Count)
			}
			r.shows("the count, the count without the ignored group, and its causes", want, before, r.healthCount(), counts)
		})
	}
}

func TestAThresholdIsSuggestedWhereTheUsualHourReachesIt(t *testing.T) {
	r, now := newRig(t), time.Now()
	hourly := func(message string, hours, reports int) figures.Group {
		r.sql(`INSERT INTO assistant_client_error (scope, message, create_date)
			SELECT 'test', '%s', to_timestamp(%d) - hour * interval '1 hour' FROM generate_series(1, %d) hour, generate_series(1, %d)`, message, now.Unix(), hours, reports)
		r.catchUp()
		return r.groupOf(r.number(`SELECT max(id) FROM assistant_client_error`))
	}
	suggested := func(warnAt int64) string {
		s, err := r.SuggestWarnAt(t.Context(), now, warnAt)
		r.must(err)
		return fmt.Sprint(s)
	}
	hourly("incident", 2, 300)
	r.equal("an incident is not the usual", suggested(20), "{0 0}")
	steady := hourly("steady", 30, 32)
	r.equal("a steady rate", suggested(20), "{32 70}")
	r.equal("the suggestion, once taken", suggested(70), "{0 0}")
	r.setStatus(steady.ID, grouping.Ignored)
	r.equal("ignored", suggested(20), "{0 0}")
}
