package grouping_test

import (
	"fmt"
	"log/slog"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	. "github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// rig is a worker on a database of its own, into which tests insert as an app would.
type rig struct {
	testing.TB
	url    string
	db     *store.Store
	store  *Store
	worker *Worker
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	return rigOn(t, testkit.Database(t))
}

func rigOn(t testing.TB, url string) *rig {
	r := &rig{TB: t, url: url}
	var err error
	r.db, err = store.Open(t.Context(), url)
	r.must(err)
	t.Cleanup(r.db.Close)
	r.store = NewStore(r.db)
	r.must(r.db.Migrate(t.Context()))
	r.sql(`INSERT INTO clienterrors_webhook DEFAULT VALUES ON CONFLICT DO NOTHING`)
	r.worker = New(r.db, sourcemap.NewResolver(r.db), slog.New(slog.NewTextHandler(t.Output(), nil)), prometheus.NewRegistry())
	// word spells a number in letters, which unlike digits tell messages apart.
	r.sql(`CREATE OR REPLACE FUNCTION word(n bigint) RETURNS text IMMUTABLE LANGUAGE sql RETURN 'w' || translate(n::text, '0123456789', 'ghijklmnop')`)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func (r *rig) sql(format string, args ...any) [][]string {
	r.Helper()
	return testkit.SQL(r, r.url, fmt.Sprintf(format, args...))
}

func (r *rig) number(format string, args ...any) int64 {
	r.Helper()
	n, err := strconv.ParseInt(r.sql(format, args...)[0][0], 10, 64)
	r.must(err)
	return n
}

// report inserts one report, and returns its id.
func (r *rig) report(user, version, message string) int64 {
	r.Helper()
	return r.number(`INSERT INTO assistant_client_error (scope, user_id, app_version, message)
		VALUES ('test', nullif('%s', ''), nullif('%s', ''), '%s') RETURNING id`, user, version, message)
}

func (r *rig) catchUp() {
	r.Helper()
	r.must(r.worker.CatchUp(r.Context()))
}

func (r *rig) groups() []Group {
	r.Helper()
	page, err := r.store.Groups(r.Context(), GroupFilter{}, 100_000)
	r.must(err)
	return page.Groups
}

func (r *rig) groupOf(reportID int64) Group {
	r.Helper()
	report, err := query.NewStore(r.db).Report(r.Context(), reportID, "")
	r.must(err)
	if report.GroupID == nil {
		r.Fatalf("report %d has no group", reportID)
	}
	group, err := r.store.Group(r.Context(), *report.GroupID)
	r.must(err)
	return group
}

func (r *rig) setStatus(groupID int64, status GroupStatus) {
	r.Helper()
	_, err := r.store.SetGroupStatus(r.Context(), groupID, status)
	r.must(err)
}

func (r *rig) events(event string) int64 {
	r.Helper()
	return r.number(`SELECT count(*) FROM clienterrors_outbox WHERE type = '%s'`, event)
}

const grouped = `(SELECT *, (SELECT group_ids[(id & 255) + 1] FROM clienterrors_group_block WHERE block = id >> 8) AS group_id
	FROM assistant_client_error) r`

// audit works every figure out afresh from the reports, and compares.
func (r *rig) audit() {
	r.Helper()
	r.equal("figures",
		r.sql(`SELECT id, reports, users, first_seen, last_seen, first_report_id, last_report_id FROM clienterrors_group ORDER BY 1`),
		r.sql(`SELECT group_id, count(*), count(DISTINCT user_id), min(create_date), max(create_date),
			(array_agg(id ORDER BY create_date, id))[1], (array_agg(id ORDER BY create_date DESC, id DESC))[1]
			FROM `+grouped+` GROUP BY 1 ORDER BY 1`))
	r.equal("hours",
		r.sql(`SELECT * FROM clienterrors_group_hour ORDER BY 1, 2`),
		r.sql(`SELECT coalesce(group_id, 0), hour, count(*) FROM `+grouped+`, floor(extract(epoch FROM create_date) / 3600) hour
			GROUP BY hour, ROLLUP (group_id) ORDER BY 1, 2`))
	r.equal("users",
		r.sql(`SELECT user_id FROM clienterrors_group_user ORDER BY 1`),
		r.sql(`SELECT DISTINCT user_id FROM assistant_client_error WHERE user_id IS NOT NULL ORDER BY 1`))
	r.equal("blocks",
		r.sql(`SELECT block, cardinality(array_remove(group_ids, 0)) FROM clienterrors_group_block ORDER BY 1`),
		r.sql(`SELECT id >> 8, count(*) FROM assistant_client_error GROUP BY 1 ORDER BY 1`))
	r.equal("signatures without their sample", r.number(`SELECT count(*) FROM clienterrors_group_signature s
		WHERE NOT EXISTS (SELECT FROM `+grouped+` WHERE id = sample_id AND r.group_id = s.group_id)`), int64(0))
}

// auditBreakdowns holds while no group has more values than are kept.
func (r *rig) auditBreakdowns() {
	r.Helper()
	var got [][]string
	page, err := r.store.Groups(r.Context(), GroupFilter{Sort: ByFirstSeen}, 1000)
	r.must(err)
	for _, g := range page.Groups {
		b, err := r.store.GroupBreakdown(r.Context(), g.ID)
		r.must(err)
		for facet, shares := range [][]Share{b.Versions, b.Browsers, b.OS, b.Routes} {
			for _, s := range shares {
				got = append(got, []string{fmt.Sprint(g.ID), fmt.Sprint(facet + 1), s.Value, fmt.Sprint(s.Count)})
			}
		}
	}
	r.equal("breakdowns", got, r.sql(`
		SELECT g.id, facet, coalesce(value, '') COLLATE "C", count(*) FROM `+grouped+` JOIN clienterrors_group g ON g.id = group_id,
		unnest(ARRAY[app_version::text, browser, os, route]) WITH ORDINALITY v (value, facet)
		GROUP BY 1, 2, 3 ORDER BY g.first_seen DESC, 1 DESC, 2, 4 DESC, 3`))
}

func ago(d time.Duration) time.Time { return time.Now().Add(-d) }
