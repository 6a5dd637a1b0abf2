package grouping_test

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newEngine(db *store.Store, alertEnvironments ...string) *grouping.Engine {
	return grouping.New(grouping.Config{
		Store: db, Maps: sourcemap.NewResolver(db), Cleaner: ingest.NewCleaner(scrub.New(scrub.Options{})), AlertEnvironments: alertEnvironments,
	})
}

// rig is an engine on a database of its own, into which tests insert as an app would.
type rig struct {
	testing.TB
	*grouping.Engine
	*grouping.Triage
	*grouping.Eraser
	*figures.Reader
	url string
	db  *store.Store
}

func newRig(t *testing.T, alertEnvironments ...string) *rig {
	t.Parallel()
	return rigOn(t, testkit.Database(t), alertEnvironments...)
}

func rigOn(t testing.TB, url string, alertEnvironments ...string) *rig {
	r := &rig{TB: t, url: url}
	var err error
	r.db, err = store.Open(t.Context(), url)
	r.must(err)
	t.Cleanup(r.db.Close)
	r.must(r.db.Migrate(t.Context()))
	r.Engine, r.Reader = newEngine(r.db, alertEnvironments...), figures.New(r.db.Pool, alertEnvironments)
	r.Triage, r.Eraser = grouping.NewTriage(r.Engine), grouping.NewEraser(r.Engine)
	// word spells a number in letters, which unlike digits tell messages apart.
	r.sql(`INSERT INTO clienterrors_webhook DEFAULT VALUES ON CONFLICT DO NOTHING;
		CREATE OR REPLACE FUNCTION word(n bigint) RETURNS text IMMUTABLE LANGUAGE sql RETURN 'w' || translate(n::text, '0123456789', 'ghijklmnop')`)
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

// shows compares values as they print, with a space between each two.
func (r *rig) shows(what, want string, got ...any) {
	r.Helper()
	r.equal(what, strings.TrimSpace(fmt.Sprintln(got...)), want)
}

func (r *rig) sql(format string, args ...any) [][]string {
	r.Helper()
	rows, err := r.db.Pool.Acquire(r.Context())
	r.must(err)
	defer rows.Release()
	results, err := rows.Conn().PgConn().Exec(r.Context(), fmt.Sprintf(format, args...)).ReadAll()
	r.must(err)
	var table [][]string
	for _, row := range results[len(results)-1].Rows {
		var texts []string
		for _, value := range row {
			texts = append(texts, string(value))
		}
		table = append(table, texts)
	}
	return table
}

func (r *rig) number(format string, args ...any) int64 {
	r.Helper()
	n, err := strconv.ParseInt(r.sql(format, args...)[0][0], 10, 64)
	r.must(err)
	return n
}

// row is a report to insert. With a script, it has one frame there.
type row struct{ user, app, environment, version, message, script string }

// insert returns the id of the report.
func (r *rig) insert(w row) (id int64) {
	r.Helper()
	r.must(r.db.Pool.QueryRow(r.Context(), `
		INSERT INTO assistant_client_error (scope, user_id, app, environment, app_version, message, stack)
		VALUES ('test', nullif($1, ''), nullif($2, ''), nullif($3, ''), nullif($4, ''), $5,
		        E'Error\n    at charge (https://app.test/assets/' || nullif($6, '') || ':1:20)') RETURNING id`,
		w.user, w.app, w.environment, w.version, cmp.Or(w.message, "The card was refused"), w.script).Scan(&id))
	return id
}

func (r *rig) report(user, version, message string) int64 {
	r.Helper()
	return r.insert(row{user: user, version: version, message: message})
}

// grouped inserts a report, and returns the group that it gets.
func (r *rig) grouped(w row) figures.Group {
	r.Helper()
	id := r.insert(w)
	r.catchUp()
	return r.groupOf(id)
}

// upload gives a script a map by which all of it comes from one function.
func (r *rig) upload(version, script, function string) {
	r.Helper()
	_, err := sourcemap.NewReceiver(sourcemap.NewResolver(r.db), nil).Put(r.Context(), sourcemap.Script{AppVersion: version, File: "assets/" + script}, "",
		strings.NewReader(fmt.Sprintf(`{"version":3,"sources":["src/%s.js"],"names":[],"mappings":"AACA",
			"sourcesContent":["function %[1]s() {\n  throw refusal('%[1]s')\n}"]}`, function)))
	r.must(err)
	r.sql(`UPDATE clienterrors_sourcemaps SET changed_at = 'epoch'`)
}

func (r *rig) catchUp() {
	r.Helper()
	r.must(r.CatchUp(r.Context()))
}

func (r *rig) list(q figures.GroupQuery) figures.GroupPage {
	r.Helper()
	q.Limit = cmp.Or(q.Limit, 100_000)
	page, err := r.Groups(r.Context(), q)
	r.must(err)
	return page
}

func (r *rig) groups() []figures.Group { return r.list(figures.GroupQuery{}).Groups }

func (r *rig) group(id int64) figures.Group {
	r.Helper()
	group, err := r.Summary(r.Context(), id)
	r.must(err)
	return group
}

func (r *rig) groupOf(reportID int64) figures.Group {
	r.Helper()
	return r.group(r.number(`SELECT coalesce(min(group_id), 0) FROM clienterrors_report_group WHERE report_id = %d`, reportID))
}

func (r *rig) setStatus(groupID int64, status grouping.Status) {
	r.Helper()
	r.update(groupID, grouping.Change{Status: status})
}

func (r *rig) update(groupID int64, change grouping.Change) {
	r.Helper()
	_, err := r.Update(r.Context(), []int64{groupID}, change)
	r.must(err)
}

// history returns a group's actions, the oldest first, each with its version.
func (r *rig) history(groupID int64) (actions []string) {
	r.Helper()
	entries, err := r.History(r.Context(), groupID)
	r.must(err)
	for _, e := range entries {
		actions = append([]string{strings.TrimSuffix(e.Action+":"+text(e.AppVersion), ":")}, actions...)
	}
	return actions
}

// events returns how many group.new and group.regressed events have been queued.
func (r *rig) events() string {
	r.Helper()
	return strings.Join(r.sql(`
		SELECT count(*) FILTER (WHERE type = 'group.new') || ' new', count(*) FILTER (WHERE type = 'group.regressed') || ' regressed'
		FROM clienterrors_outbox`)[0], ", ")
}

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

func ago(d time.Duration) time.Time { return time.Now().Add(-d) }
