package app_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// upload runs `sourcemaps upload`, and returns what it printed.
func upload(t *testing.T, s *apptest.Service, version, dir string, flags ...string) (string, error) {
	t.Helper()
	var command app.Upload
	_, err := app.Parse(&command, append([]string{"--url", s.Origin, "--token", s.AdminToken(), "--app-version", version, dir}, flags...))
	apptest.Must(t, err)
	var out strings.Builder
	err = command.Run(t.Context(), &app.Process{Stdout: &out})
	return out.String(), err
}

// buildFolder writes files, given as paths and texts in turn.
func buildFolder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		file := filepath.Join(dir, files[i])
		apptest.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		apptest.Must(t, os.WriteFile(file, []byte(files[i+1]), 0o644))
	}
	return dir
}

// mapTo maps all of a script's first line to the second line of source.
func mapTo(source, more string) string {
	text, _ := json.Marshal("function pay() {\n  charge(thePrivateSource)\n}\n")
	return fmt.Sprintf(`{"version":3,"sources":[%q],"sourcesContent":[%s],"mappings":"AACE"%s}`, source, text, more)
}

// frameAt reports an error at a location, and returns its frame as the holder of token sees it.
func frameAt(t *testing.T, s *apptest.Service, version, location, token string) stack.Frame {
	t.Helper()
	s.Report("ada", object{"scope": "test", "message": "m", "appVersion": version, "stack": "Error: m\n    at a (" + location + ")"})
	ids := reportIDs(t, s)
	return framesOf(t, s, ids[len(ids)-1], token)[0]
}

func TestUploadedMapsApply(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	dir := buildFolder(t,
		"js/linked.js", "a()\n//# sourceMappingURL=../maps/other.map\n", "maps/other.map", mapTo("../src/linked.js", ""),
		"js/remote.js", "a()\n//# sourceMappingURL=https://maps.test/private/remote.js.map", "js/remote.js.map", mapTo("remote.ts", ""),
		"js/hidden.js", "a()", "js/hidden.js.map", mapTo("webpack://shop/./src/hidden.js?1a2b", ""),
		"js/apart.js", "a()", "maps/apart.js.map", mapTo("apart.ts", ""),
		"js/inline.js", "a()\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,"+base64.StdEncoding.EncodeToString([]byte(mapTo("inline.ts", ""))),
		"js/root.js.map", mapTo("root.ts", `,"sourceRoot":"app/src"`),
		"js/ignored.js.map", mapTo("ignored.ts", `,"ignoreList":[0]`),
		"js/library.js.map", mapTo("../node_modules/a/index.js", ""),
		"js/index.js.map", `{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":`+mapTo("first.ts", "")+
			`},{"offset":{"line":0,"column":100},"map":`+mapTo("second.ts", "")+`}]}`,
		"static/chunks/app/[id]/page-0a1b2c3d4e5f6a7b.js.map", mapTo("webpack://_N_E/./app/[id]/page.tsx", ""),
		"static/chunks/4bd1b696-1234567890123456.js.map", mapTo("turbopack:///[project]/lib/a.ts", ""),
		"a/main.js.map", mapTo("a.ts", ""), "b/main.js.map", mapTo("b.ts", ""),
		"style.css.map", "not for a script",
	)
	out, err := upload(t, s, "shop@1.4.0", dir)
	apptest.Must(t, err)
	testkit.WantText(t, out, "[1/13] a/main.js.map: uploaded\n", "13 uploaded, 0 unchanged, 0 refused")

	for location, want := range map[string]string{
		"https://app.test/js/linked.js:1:9":                                                "src/linked.js",
		"https://app.test/js/remote.js:1:9":                                                "remote.ts",
		"https://cdn.test/shop/v14/js/hidden.js?v=3:1:9":                                   "src/hidden.js",
		"https://app.test/hidden.js:1:9":                                                   "src/hidden.js",
		"http://10.1.2.3:8080/js/hidden.js:1:9":                                            "src/hidden.js",
		"https://cdn.test/3f786850e387550fdab836ed7e6dc881de23001b/js/hidden.js:1:9":       "src/hidden.js",
		"https://app.test/js/apart.js:1:9":                                                 "apart.ts",
		"https://app.test/js/inline.js:1:9":                                                "inline.ts",
		"https://app.test/js/root.js:1:9":                                                  "app/src/root.ts",
		"https://app.test/js/ignored.js:1:9":                                               "ignored.ts, a library",
		"https://app.test/js/library.js:1:9":                                               "node_modules/a/index.js, a library",
		"https://app.test/js/index.js:1:100":                                               "first.ts",
		"https://app.test/js/index.js:1:101":                                               "second.ts",
		"https://app.test/_next/static/chunks/app/%5Bid%5D/page-0a1b2c3d4e5f6a7b.js:1:9":   "app/[id]/page.tsx",
		"https://app.test/_next/static/chunks/4bd1b696-1234567890123456.js?dpl=dpl_1a:1:9": "lib/a.ts",
		"https://app.test/b/main.js:1:9":                                                   "b.ts",
	} {
		f := frameAt(t, s, "shop@1.4.0", location, s.AdminToken())
		if f.Original == nil {
			t.Errorf("%s is not mapped: %+v", location, f)
			continue
		}
		got := f.Original.File
		if !f.InApp {
			got += ", a library"
		}
		if o := f.Original; got != want || o.Line != 2 || o.Column != 3 || o.Function != "pay" || f.MissingMap != nil {
			t.Errorf("%s is in %s at %+v, want %s", location, got, *o, want)
		}
	}

	t.Run("source text is for admins", func(t *testing.T) {
		const location = "https://app.test/js/hidden.js:1:9"
		testkit.WantText(t, fmt.Sprint(frameAt(t, s, "shop@1.4.0", location, s.AdminToken()).Original.Context), "{2   charge(thePrivateSource)}")
		if o := frameAt(t, s, "shop@1.4.0", location, s.Token("ada")).Original; o.Line != 2 || o.Context != nil {
			t.Errorf("the reporter sees %+v", o)
		}
	})
	t.Run("a missing map is named", func(t *testing.T) {
		for _, want := range []stack.MissingMap{
			{File: "js/hidden.js", AppVersion: "shop@1.5.0"},
			{File: "js/hidden.js"},
			{File: "js/new.js", AppVersion: "shop@1.4.0"},
			{File: "main.js", AppVersion: "shop@1.4.0"}, // a/ or b/: a guess could show the wrong line
		} {
			f := frameAt(t, s, want.AppVersion, "https://app.test/"+want.File+":1:9", s.AdminToken())
			if f.MissingMap != nil {
				f.MissingMap.Reason = ""
			}
			if f.Original != nil || f.MissingMap == nil || *f.MissingMap != want || f.Function != "a" || f.Column != 9 {
				t.Errorf("got %+v, want it to ask for %+v", f, want)
			}
		}
	})
}

func TestUploadAgain(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	replica := apptest.StartOn(t, s.DatabaseURL)
	for _, step := range []struct{ source, summary string }{
		{"old.ts", "1 uploaded, 0 unchanged"}, {"old.ts", "0 uploaded, 1 unchanged"}, {"new.ts", "1 uploaded, 0 unchanged"},
	} {
		out, err := upload(t, s, "1", buildFolder(t, "a.js.map", mapTo(step.source, "")), "--url", s.URL+"/")
		apptest.Must(t, err)
		testkit.WantText(t, out, step.summary)
		testkit.WantText(t, frameAt(t, replica, "1", "https://app.test/a.js:1:1", s.AdminToken()).Original.File, step.source)
	}
}

func TestUploadWithNoVersion(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	const id = "aaaaaaaa-0000-4000-8000-000000000001"
	out, err := upload(t, s, "", buildFolder(t,
		"index-BGjaYtjk.js.map", mapTo("index.ts", ""), "sw.js.map", mapTo("sw.ts", ""),
		"worker.js", "a()\n//# debugId="+id, "worker.js.map", mapTo("worker.ts", "")))
	apptest.Must(t, err)
	testkit.WantText(t, out, "sw.js.map: skipped", "--app-version", "No version: 2 uploaded, 0 unchanged, 0 refused, 1 skipped.")
	testkit.WantText(t, fmt.Sprint(testkit.SQL(t, s.DatabaseURL, `SELECT debug_id FROM clienterrors_sourcemaps WHERE file = 'worker.js'`)), id)
	for _, version := range []string{"", "7"} {
		testkit.WantText(t, frameAt(t, s, version, "https://app.test/index-BGjaYtjk.js:1:1", s.AdminToken()).Original.File, "index.ts")
	}
	testkit.WantText(t, frameAt(t, s, "", "https://app.test/sw.js:1:1", s.AdminToken()).MissingMap.Reason, "names no version")

	_, err = upload(t, s, "", buildFolder(t, "sw.js.map", mapTo("sw.ts", "")))
	testkit.WantText(t, fmt.Sprint(err), "give --app-version")
}

func TestTwoAppsShareAVersion(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	for _, name := range []string{"shop", "admin"} {
		_, err := upload(t, s, "1", buildFolder(t, "main.js.map", mapTo(name+".ts", "")), "--app", name)
		apptest.Must(t, err)
	}
	for _, name := range []string{"shop", "admin", "blog"} {
		s.Report("ada", object{"scope": "test", "message": "m", "app": name, "appVersion": "1",
			"stack": "Error: m\n    at a (https://app.test/main.js:1:9)\n    at b (https://app.test/" + name + "-only.js:1:9)"})
	}
	ids := reportIDs(t, s)
	testkit.WantText(t, framesOf(t, s, ids[0], s.AdminToken())[0].Original.File, "shop.ts")
	testkit.WantText(t, framesOf(t, s, ids[1], s.AdminToken())[0].Original.File, "admin.ts")

	s.Settle()
	db, err := store.Open(t.Context(), s.DatabaseURL)
	apptest.Must(t, err)
	defer db.Close()
	samples, err := figures.New(db.Pool, nil).ScriptSamples(t.Context(), []grouping.ReleaseKey{{App: "shop", Version: "1"}, {App: "blog", Version: "1"}, {}})
	apptest.Must(t, err)
	coverage, err := sourcemap.NewResolver(db).Coverage(t.Context(), []sourcemap.Build{{App: "shop", AppVersion: "1"}, {App: "blog", AppVersion: "1"}, {}}, samples)
	apptest.Must(t, err)
	testkit.WantText(t, fmt.Sprint(coverage), "[{1 1 [{shop-only.js 1 shop  }] clienterrors sourcemaps upload --app shop --app-version 1 dist} "+
		"{0 0 [{blog-only.js 1 blog  } {main.js 1 blog  }] clienterrors sourcemaps upload --app blog --app-version 1 dist} {0 0 [] }]")
}

func TestUploadRefusals(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	s := apptest.Start(t)
	dir := buildFolder(t, "cut.js.map", mapTo("a.ts", "")[:40], "good.js.map", mapTo("a.ts", ""), "html.js.map", "<!doctype html>",
		"huge.js.map", "", "old.js.map", `{"version":2}`, "vlq.js.map", `{"version":3,"sources":["a"],"mappings":"AAAA;A!"}`)
	apptest.Must(t, os.Truncate(filepath.Join(dir, "huge.js.map"), sourcemap.MaxSize+1))
	out, err := upload(t, s, "1", dir)
	testkit.WantText(t, out, "good.js.map: uploaded", "1 uploaded, 0 unchanged, 5 refused")
	testkit.WantText(t, fmt.Sprint(err), "cut.js.map: This is not a valid source map: its JSON is broken or cut short at byte 40",
		"huge.js.map: The source map is over 64 MiB", "its version is not 3", "generated line 2 have a character that is not base64")

	for want, flags := range map[string][]string{
		"CLIENTERRORS_TOKEN was refused (403": {"--token", s.Token("ada")},
		"CLIENTERRORS_TOKEN was refused (401": {"--token", "wrong"},
		"CLIENTERRORS_TOKEN must be":          {"--token", "", "--data-dir", t.TempDir()},
		"CLIENTERRORS_URL must be":            {"--url", "app.test"},
		"is not the service":                  {"--url", s.Origin + "/elsewhere"},
		"--app-version":                       {"--app-version", "ada@example.com"},
	} {
		_, err := upload(t, s, "1", dir, flags...)
		testkit.WantText(t, fmt.Sprint(err), want)
	}
	_, err = upload(t, s, "1", buildFolder(t, "a.js", "a()"))
	testkit.WantText(t, fmt.Sprint(err), "there is no source map")
	_, err = upload(t, s, "1", filepath.Join(dir, "none"))
	testkit.WantText(t, fmt.Sprint(err), "is not a folder")

	put := func(query string, body any) apptest.Answer {
		return s.Do(http.MethodPut, sourcemap.Route+query, s.AdminToken(), body)
	}
	wantProblem(t, put("?appVersion=1&file=a.js", gzipOf(strings.Repeat(" ", sourcemap.MaxSize+1))), 413, "TOO_LARGE")
	wantProblem(t, put("?appVersion=1&file=a.js", gzipOf(mapTo("a.ts", ""))[:30]), 400, "VALIDATION")
	wantProblem(t, put("?appVersion=1&file=../a.js", mapTo("a.ts", "")), 400, "VALIDATION")
	wantProblem(t, put("?file=a.js", mapTo("a.ts", "")), 400, "VALIDATION")
	if strings.Contains(s.Log.String(), "thePrivateSource") {
		t.Error("source text is in the log")
	}
}

func TestSweepDeletesUnusedMaps(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	dir := buildFolder(t, "a.js.map", mapTo("a.ts", ""))
	for version := range strings.FieldsSeq("idle reported uploaded-again 1 2 3 4 5") {
		_, err := upload(t, s, version, dir)
		apptest.Must(t, err)
	}
	s.Report("ada", object{"scope": "test", "message": "m", "appVersion": "reported"})
	s.Exec(`UPDATE clienterrors_sourcemaps SET used_at = now() - interval '91 days'`)
	_, err := upload(t, s, "uploaded-again", dir)
	apptest.Must(t, err)

	for _, step := range []struct{ flag, left string }{
		{"--dry-run=true", "1 2 3 4 5 idle reported uploaded-again"}, {"--dry-run=false", "1 2 3 4 5 reported uploaded-again"},
	} {
		var sweep app.Sweep
		_, err := app.Parse(&sweep, []string{"--database-url", s.DatabaseURL, step.flag})
		apptest.Must(t, err)
		var out strings.Builder
		apptest.Must(t, sweep.Run(t.Context(), &app.Process{Stdout: &out}))
		testkit.WantText(t, out.String(), "1 unused source map")
		var left string
		apptest.Must(t, s.DB.QueryRow(t.Context(), `SELECT string_agg(app_version, ' ' ORDER BY app_version) FROM clienterrors_sourcemaps`).Scan(&left))
		if left != step.left {
			t.Errorf("after %s: %s", step.flag, left)
		}
	}
}

func TestFramesLinkToTheRepository(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--source-url", "blog=https://git.example/blog/{path}, https://git.example/shop/blob/{version}/{path}#L{line},")
	_, err := upload(t, s, "shop@1.4.0", buildFolder(t,
		"a.js.map", mapTo("webpack://shop/./src/cart.ts", ""), "b.js.map", mapTo("../node_modules/react/index.js", "")))
	apptest.Must(t, err)
	const link = "https://git.example/shop/blob/1.4.0/src/cart.ts#L2"
	for script, want := range map[string]string{"a.js": link, "b.js": ""} {
		if got := frameAt(t, s, "shop@1.4.0", "https://app.test/"+script+":1:1", s.AdminToken()).Original.URL; got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
	s.Settle()
	var tickets string
	for _, report := range s.Reports("") {
		tickets += s.Get(fmt.Sprint("/groups/", report["groupId"], "/markdown"), s.AdminToken()).Body
	}
	testkit.WantText(t, tickets, "[`src/cart.ts:2:3`](<"+link+">)")
}
