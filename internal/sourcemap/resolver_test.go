package sourcemap

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	firstID  = "aaaaaaaa-0000-4000-8000-000000000001"
	secondID = "bbbbbbbb-0000-4000-8000-000000000002"
	hashed   = "assets/index-BGjaYtjk.js"
)

// rig is a Resolver and a Receiver on a new database.
type rig struct {
	*Resolver
	uploads *Receiver
	t       *testing.T
}

func newRig(t *testing.T) *rig {
	db, err := store.Open(t.Context(), testkit.Database(t))
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	testkit.Must(t, db.Migrate(t.Context()))
	resolver := NewResolver(db)
	return &rig{resolver, NewReceiver(resolver, prometheus.NewRegistry()), t}
}

func (r *rig) exec(sql string, args ...any) {
	r.t.Helper()
	_, err := r.store.db.Pool.Exec(r.t.Context(), sql, args...)
	testkit.Must(r.t, err)
}

// mapTo maps all of a script's first line to a source.
func mapTo(source string) io.Reader {
	return strings.NewReader(fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":["pay()"],"mappings":"AAAA"}`, source))
}

func (r *rig) put(s Script, source string) {
	r.t.Helper()
	_, err := r.uploads.Put(r.t.Context(), s, "", mapTo(source))
	testkit.Must(r.t, err)
}

// traceIn is a report with one frame, in a script.
func traceIn(s Script) stack.Trace {
	url := "https://app.test/" + s.File
	return stack.Trace{App: s.App, AppVersion: s.AppVersion, Stack: "Error\n    at a (" + url + ":1:1)", DebugIDs: map[string]string{url: s.DebugID}}
}

// outcome returns the source that a script's frame is mapped to, or else the reason why it is not.
func (r *rig) outcome(s Script) string {
	r.t.Helper()
	mapped, err := r.Map(r.t.Context(), traceIn(s))
	testkit.Must(r.t, err)
	if f := mapped.Stack[0]; f.Original != nil {
		return f.Original.File
	}
	return mapped.Stack[0].MissingMap.Reason
}

func TestHowAFrameFindsItsMap(t *testing.T) {
	r := newRig(t)
	for source, script := range map[string]Script{
		"no-app":   {AppVersion: "1", File: "main.js"},
		"shop":     {App: "shop", AppVersion: "1", File: "main.js"},
		"admin":    {App: "admin", AppVersion: "1", File: "main.js"},
		"only-own": {App: "admin", AppVersion: "1", File: "own.js"},
		"hashed":   {File: hashed},
		"remote":   {App: "remote", AppVersion: "7", File: "widget.7849ac44.js"},
		"twin-1":   {AppVersion: "1", File: "twin.8bd3fc18.js"},
		"twin-2":   {AppVersion: "2", File: "twin.8bd3fc18.js"},
		"twin-app": {App: "blog", File: "twin.8bd3fc18.js"},
		"by-id":    {AppVersion: "1", File: "worker.js", DebugID: strings.ToUpper(firstID)},
		"scrubbed": {AppVersion: "1", File: "user-ada@example.com.js"},
	} {
		r.put(script, source)
	}
	r.put(Script{AppVersion: "3", File: hashed}, "hashed")
	_, err := r.uploads.Put(t.Context(), Script{AppVersion: "1", File: "main.js"}, "docs", mapTo("project"))
	testkit.Must(t, err)
	_, err = r.uploads.Put(t.Context(), Script{AppVersion: "5", File: "main.js"}, "any-name", mapTo("any-project"))
	testkit.Must(t, err)

	for script, want := range map[Script]string{
		{App: "shop", AppVersion: "1", File: "main.js"}:  "shop",
		{App: "admin", AppVersion: "1", File: "main.js"}: "admin",
		{App: "docs", AppVersion: "1", File: "main.js"}:  "project",
		{App: "blog", AppVersion: "1", File: "main.js"}:  reasonAmbiguous,
		{App: "blog", AppVersion: "5", File: "main.js"}:  "any-project",
		{App: "shop", AppVersion: "1", File: "own.js"}:   "",
		{App: "shop", AppVersion: "2", File: "main.js"}:  "",
		{File: "main.js"}: reasonNoVersion,
		{File: hashed}:    "hashed",
		{App: "shop", AppVersion: "9", File: "v9/index-BGjaYtjk.js"}: "hashed",
		{App: "shop", AppVersion: "1", File: "widget.7849ac44.js"}:   "remote",
		{AppVersion: "2", File: "twin.8bd3fc18.js"}:                  "twin-2",
		{AppVersion: "3", File: "twin.8bd3fc18.js"}:                  reasonAmbiguous,
		{App: "blog", File: "twin.8bd3fc18.js"}:                      "twin-app",
		{File: "renamed.js", DebugID: firstID}:                       "by-id",
		{AppVersion: "1", File: "worker.js"}:                         "by-id",
		{AppVersion: "1", File: "worker.js", DebugID: secondID}:      reasonOtherBuild,
		{File: hashed, DebugID: secondID}:                            "hashed",
		{AppVersion: "1", File: "user-[email].js"}:                   "scrubbed",
		{AppVersion: "1", File: "a%00%ff.js"}:                        "",
	} {
		if got := r.outcome(script); got != want {
			t.Errorf("%+v: got %q, want %q", script, got, want)
		}
	}
}

func TestARebuiltScriptKeepsTheEarlierMapUnderItsDebugID(t *testing.T) {
	r := newRig(t)
	for _, build := range [][2]string{{firstID, "first"}, {secondID, "second"}, {firstID, "first"}, {secondID, "second"}} {
		r.put(Script{AppVersion: "1", File: "main.js", DebugID: build[0]}, build[1])
		equal(t, r.outcome(Script{AppVersion: "1", File: "main.js"}), build[1])
	}
	equal(t, r.outcome(Script{AppVersion: "1", File: "main.js", DebugID: firstID}), "first")
	equal(t, r.storedMaps(), " 1|main.js 1")
}

// storedMaps lists each map's file and version.
func (r *rig) storedMaps() (list string) {
	r.t.Helper()
	testkit.Must(r.t, r.store.db.Pool.QueryRow(r.t.Context(), `
		SELECT string_agg(file || ' ' || app_version, '|' ORDER BY file COLLATE "C", app_version) FROM clienterrors_sourcemaps`).Scan(&list))
	return list
}

func TestAMapThatNoReportCouldFindIsRefused(t *testing.T) {
	r := newRig(t)
	_, err := r.uploads.Put(t.Context(), Script{File: "main.js"}, "", mapTo("a"))
	equal(t, err, ErrUnfindable)

	// The map's own debug id and hashed file name count.
	_, err = r.uploads.Put(t.Context(), Script{File: "main.js"}, "", strings.NewReader(`{"debugId":"`+firstID+`",`+plainMap[1:]))
	testkit.Must(t, err)
	equal(t, r.outcome(Script{File: "main.js", DebugID: firstID}), "a.js")
	_, err = r.uploads.Put(t.Context(), Script{DebugID: secondID}, "", strings.NewReader(`{"file":"index-BGjaYtjk.js",`+plainMap[1:]))
	testkit.Must(t, err)
	equal(t, r.outcome(Script{File: hashed}), "a.js")
}

func TestAnUnreadableMapSaysSo(t *testing.T) {
	r := newRig(t)
	r.put(Script{File: hashed}, "a")
	r.exec(`UPDATE clienterrors_sourcemaps SET gzipped = 'broken'`)
	equal(t, r.outcome(Script{File: hashed}), reasonUnreadable)
}

func TestABatchReadsEachMapOnce(t *testing.T) {
	r := newRig(t)
	r.cache.SetMaximum(1) // which holds no map
	var traces []stack.Trace
	for i := range 120 {
		script := Script{AppVersion: fmt.Sprint(i % 12), File: "main.js"}
		if i < 12 {
			r.put(script, script.AppVersion)
		}
		traces = append(traces, traceIn(script))
	}
	before := r.store.db.Pool.Stat().AcquireCount()
	mapped, err := r.MapAll(t.Context(), traces)
	testkit.Must(t, err)
	equal(t, r.store.db.Pool.Stat().AcquireCount()-before, int64(1+12))
	for i, m := range mapped {
		equal(t, m.Stack[0].Original.File, traces[i].AppVersion)
	}
	equal(t, []int{len(mapped[0].WithoutSource().Stack[0].Original.Context), len(mapped[0].Stack[0].Original.Context)}, []int{0, 1})
}

func TestChangesNameTheReportsThatAMapAffects(t *testing.T) {
	r := newRig(t)
	reports := []Script{
		{AppVersion: "1", File: "main.js"}, {AppVersion: "2", File: "main.js"}, {AppVersion: "2", File: hashed},
		{File: "blob", DebugID: firstID}, {AppVersion: "4", File: "[email].js"},
	}
	var cursor int64
	for want, upload := range []Script{
		{AppVersion: "1", File: "js/main.js"}, {App: "shop", AppVersion: "2", File: "main.js"}, {File: hashed},
		{AppVersion: "3", File: "worker.js", DebugID: firstID}, {AppVersion: "4", File: "any.js"},
	} {
		r.put(upload, "a")
		r.exec(`UPDATE clienterrors_sourcemaps SET changed_at = now() + interval '1 hour' WHERE revision > $1`, cursor)
		keys, next, err := r.Changes(t.Context(), cursor)
		equal(t, []any{len(keys), next, err}, []any{0, cursor, nil}) // the upload may still be running

		r.exec(`UPDATE clienterrors_sourcemaps SET changed_at = 'epoch'`)
		keys, cursor, err = r.Changes(t.Context(), cursor)
		testkit.Must(t, err)
		for i, report := range reports {
			affected := slices.ContainsFunc(Keys(traceIn(report)), func(key int64) bool { return slices.Contains(keys, key) })
			if affected != (i == want) {
				t.Errorf("uploading %+v affects %+v: %v", upload, report, affected)
			}
		}
		r.put(upload, "a") // the same map again is no change
		revision, err := r.Revision(t.Context())
		equal(t, []any{revision, err}, []any{cursor, nil})
	}
}

func TestUploadsPastTheMemoryBudgetAreRefusedAndCounted(t *testing.T) {
	r := newRig(t)
	others := r.uploads.budget.newBuffer()
	_, err := others.Write(make([]byte, budgetBytes))
	testkit.Must(t, err)

	if _, err := r.uploads.Put(t.Context(), Script{File: hashed}, "", mapTo("a")); !errors.Is(err, errBusy) {
		t.Errorf("a map: %v", err)
	}
	if err := r.uploads.PutChunk(t.Context(), "", mapTo("a")); !errors.Is(err, errBusy) {
		t.Errorf("a chunk: %v", err)
	}
	equal(t, testutil.ToFloat64(r.uploads.budget.refusals), 2.0)

	others.release()
	r.put(Script{File: hashed}, "a")
	equal(t, r.uploads.budget.free.TryAcquire(budgetBytes), true)
}

func TestTheSweepKeepsWhatReportsNeed(t *testing.T) {
	r := newRig(t)
	for source, script := range map[string]Script{
		"a": {AppVersion: "idle", File: "main.js"}, "b": {AppVersion: "reported", File: "main.js"},
		"c": {AppVersion: "idle", File: hashed}, "d": {File: "unseen.7849ac44.js"}, "e": {File: "worker.js", DebugID: firstID},
		"f": {AppVersion: "idle", File: "twin.8bd3fc18.js"}, "g": {File: "twin.8bd3fc18.js"},
		"h": {App: "quiet", AppVersion: "its-newest", File: "main.js"},
	} {
		r.put(script, source)
	}
	r.exec(`UPDATE clienterrors_sourcemaps SET changed_at = now() - interval '1 year'`)
	for version := range 5 {
		r.put(Script{AppVersion: fmt.Sprint(version), File: "new.js"}, "a")
	}
	r.exec(`UPDATE clienterrors_sourcemaps SET used_at = now() - interval '91 days'`)
	for _, script := range []Script{{AppVersion: "reported"}, {AppVersion: "9", File: hashed}, {File: "x", DebugID: firstID}, {File: "twin.8bd3fc18.js"}} {
		report := traceIn(script)
		r.exec(`INSERT INTO assistant_client_error (scope, message, app_version, stack, debug_ids) VALUES ('s', 'm', nullif($1, ''), $2, $3::text::jsonb)`,
			report.AppVersion, report.Stack, fmt.Sprintf(`{"https://app.test/%s":%q}`, script.File, script.DebugID))
	}
	r.exec(`INSERT INTO clienterrors_upload_chunks VALUES ('expired', now() - interval '1 second', ''), ('waiting', now() + interval '1 hour', '')`)

	counted, err := r.store.CountUnusedSourceMaps(t.Context())
	testkit.Must(t, err)
	deleted, err := r.store.DeleteUnusedSourceMaps(t.Context())
	equal(t, []any{counted, deleted, err}, []any{int64(2), int64(2), nil})
	equal(t, r.storedMaps(), hashed+" idle|main.js its-newest|main.js reported|new.js 0|new.js 1|new.js 2|new.js 3|new.js 4|"+
		"twin.8bd3fc18.js |twin.8bd3fc18.js idle|worker.js ")
	_, missing, err := r.uploads.OpenArchive(t.Context(), []string{"expired", "waiting"})
	equal(t, []any{missing, err}, []any{[]string{"expired"}, nil})
}

func TestTheCommandQuotesWhatClientsChose(t *testing.T) {
	for want, missing := range map[string]stack.MissingMap{
		"":                                  {},
		" --app shop --app-version s@1.4.0": {App: "shop", AppVersion: "s@1.4.0"},
		` --app='-x' --app-version='1'\''; $(id)'`: {App: "-x", AppVersion: "1'; $(id)"},
	} {
		equal(t, Command(missing), "clienterrors sourcemaps upload"+want+" dist")
	}
}
