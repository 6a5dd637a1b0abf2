package app_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// TestGroupingQuality logs the pairwise F1 of each test app; run it with -v. Through
// the service, it depends on which reports share a pass, so those floors leave room.
func TestGroupingQuality(t *testing.T) {
	testkit.Slow(t)
	for _, app := range []string{"shop", "desk/webpack", "desk/esbuild"} {
		t.Run(app, func(t *testing.T) {
			t.Parallel()
			s := apptest.Start(t, noLimit...)
			captured := apptest.CapturedIn(t, app)
			var bugs []string
			for i, c := range captured {
				s.Report(fmt.Sprint("user", i%7), c.Report, "User-Agent", c.UserAgent)
				bugs = append(bugs, c.Bug)
			}
			checkF1(t, "without maps", bugs, settledGroups(t, s), 0.9)

			builds, _ := filepath.Glob(filepath.Join("../../testdata", app, "?.?.?"))
			for _, dir := range builds {
				_, err := upload(t, s, filepath.Base(dir), dir)
				apptest.Must(t, err)
			}
			checkF1(t, "after a late upload", bugs, settledGroups(t, s), 0.98)

			checkTopFrames(t, s, captured)
			checkAnyOrder(t, s, captured, bugs)
		})
	}
}

func checkTopFrames(t *testing.T, s *apptest.Service, captured []apptest.Captured) {
	var exact, all int
	for i, id := range reportIDs(t, s) {
		c := captured[i]
		if c.Origin == nil {
			continue
		}
		all++
		got := topOriginal(framesOf(t, s, id, s.AdminToken()))
		// A map may have no entry for a link of a chain of calls over several lines.
		inChain := (c.Bug == "initials" || c.Bug == "async-chain") && got.Line < c.Origin.Line && got.Line >= c.Origin.Line-3
		if got.File != c.Origin.File || got.Line != c.Origin.Line && !inChain {
			t.Errorf("report %d, of %s: the top frame is at %s:%d, want %v", id, c.Bug, got.File, got.Line, *c.Origin)
		} else if !inChain {
			exact++
		}
	}
	t.Logf("%d of %d top frames are on their true line", exact, all)
}

// checkAnyOrder groups the reports one by one in shuffled orders, as when they come hours apart.
func checkAnyOrder(t *testing.T, s *apptest.Service, captured []apptest.Captured, bugs []string) {
	db, err := store.Open(t.Context(), s.DatabaseURL)
	apptest.Must(t, err)
	defer db.Close()
	maps := sourcemap.NewResolver(db)
	var descriptions []match.Description
	for _, c := range captured {
		// The route and the browser are left out, as they are hints that a report may lack.
		var trace stack.Trace
		data, _ := json.Marshal(c.Report)
		apptest.Must(t, json.Unmarshal(data, &trace))
		trace.Route = ""
		mapped, err := maps.Map(t.Context(), trace)
		apptest.Must(t, err)
		descriptions = append(descriptions, match.Describe(trace, mapped.Stack, mapped.Components))
	}
	const orders, least = 10, 0.985
	random, total := rand.New(rand.NewPCG(1, 2)), 0.0
	for range orders {
		f1, _ := apptest.PairwiseF1(bugs, apptest.IdentifyOneByOne(descriptions, random.Perm(len(descriptions))))
		total += f1
	}
	t.Logf("F1 with maps, one by one: %.3f", total/orders)
	if total/orders < least {
		t.Errorf("F1 with maps, one by one, is below %v", least)
	}
}

func TestSentryAndOurSDKShareAGroup(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	s := apptest.Start(t, noLimit...)
	var bugs []string
	for _, r := range capturedRequests(t, "sentry.jsonl") {
		var bug string
		if _, err := fmt.Sscanf(r.Name, "shop/%s", &bug); err == nil && bug != "event-handler@1.1.0" {
			s.Do("POST", "/sentry", s.Token("ada"), r.Body)
			bugs = append(bugs, bug)
		}
	}
	for _, c := range apptest.Shop(t) {
		if c.Report["appVersion"] == "1.0.0" {
			s.Report("bob", c.Report, "User-Agent", c.UserAgent)
			bugs = append(bugs, c.Bug)
		}
	}
	checkF1(t, "without maps", bugs, settledGroups(t, s), 1)
	_, err := upload(t, s, "1.0.0", "../../testdata/shop/1.0.0")
	apptest.Must(t, err)
	checkF1(t, "with maps", bugs, settledGroups(t, s), 1)
}

// The rules give these reports other signatures than version 0.2.0 did, so they must find their groups by their evidence.
func TestGroupsOutliveAChangeOfTheRules(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	reports := []object{
		{"message": "Minified React error #520", "stack": "Error: x\nCaused by: RangeError: Invalid time value\n    at Orders (https://a.test/m.js:9:7)"},
		{"message": "HTTP 500 /api/payments/refund", "stack": ""},
		{"message": "Loading chunk 7 failed.", "stack": "    at load (https://a.test/m.js:1:2)"},
	}
	s := apptest.Start(t, noLimit...)
	for i, r := range reports {
		r["scope"], r["errorName"], r["appVersion"] = "window.error", "Error", "1.0.0"
		s.Exec(`INSERT INTO assistant_client_error (scope, error_name, app_version, message, stack, signature)
			VALUES ('window.error', 'Error', '1.0.0', $1, $2, $3)`, r["message"], r["stack"], i+1)
	}
	before := settledGroups(t, s)
	for _, group := range before {
		s.Do("PATCH", fmt.Sprint("/groups/", group), s.AdminToken(), object{"status": "resolved"})
	}
	s.Stop()
	testkit.SQL(t, s.DatabaseURL, `UPDATE clienterrors_group_signature SET rules = 2, keys = '{}', evidence = '\x02', identity = signature, grouped_by = '';
		UPDATE clienterrors_group SET grouped_by = ''`)

	s = apptest.StartOn(t, s.DatabaseURL, noLimit...)
	for _, r := range reports {
		s.Report("ada", r)
	}
	if after := settledGroups(t, s); !slices.Equal(after, slices.Concat(before, before)) {
		t.Errorf("the groups were %v, and are %v", before, after)
	}
	for _, id := range before {
		if group := s.Get(fmt.Sprint("/groups/", id), s.AdminToken()).JSON; group["status"] != "resolved" || group["groupedBy"] == "" {
			t.Errorf("got %v", group)
		}
	}
}

func TestFingerprintVariablesSurviveScrubbing(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	var bugs []string
	for _, variable := range []string{"error.type", "error.value", "transaction", "logger", "tags.plan", "stack.function", "stack.abs_path"} {
		for _, value := range []string{"Cart", "Search", "Cart"} {
			s.Do("POST", "/sentry", s.Token("ada"), sentryEnvelope(t, object{
				"fingerprint": []string{variable, "{{ " + variable + " }}"}, "transaction": value, "logger": value,
				"tags": object{"plan": value}, "request": object{"url": "https://a.test/"},
				"exception": []object{{"type": value + "Error", "value": value + " failed", "stacktrace": object{
					"frames": []object{{"filename": "https://a.test/" + value + ".js", "function": "load" + value, "lineno": 1, "colno": len(bugs) + 1}},
				}}},
			}))
			bugs = append(bugs, variable+value)
		}
	}
	checkF1(t, "by their variables", bugs, settledGroups(t, s), 1)
}

func checkF1(t *testing.T, when string, bugs []string, groups []int64, least float64) {
	t.Helper()
	if len(bugs) != len(groups) {
		t.Fatalf("%d reports are stored, want %d", len(groups), len(bugs))
	}
	f1, mistakes := apptest.PairwiseF1(bugs, groups)
	t.Logf("F1 %s: %.3f %v", when, f1, mistakes)
	if f1 < least {
		t.Errorf("F1 %s is below %v", when, least)
	}
}

// settledGroups waits for grouping, and returns each report's group in the order of arrival.
func settledGroups(t *testing.T, s *apptest.Service) (groups []int64) {
	t.Helper()
	s.Settle()
	for _, id := range reportIDs(t, s) {
		group, _ := s.Get(fmt.Sprint("/", id), s.AdminToken()).JSON["groupId"].(float64)
		groups = append(groups, int64(group))
	}
	return groups
}

func reportIDs(t *testing.T, s *apptest.Service) (ids []int64) {
	apptest.Must(t, s.DB.QueryRow(t.Context(), `SELECT array_agg(id ORDER BY id) FROM assistant_client_error`).Scan(&ids))
	return ids
}

func framesOf(t *testing.T, s *apptest.Service, id int64, token string) []stack.Frame {
	t.Helper()
	var detail struct{ Frames []stack.Frame }
	apptest.Must(t, json.Unmarshal([]byte(s.Get(fmt.Sprint("/", id), token).Body), &detail))
	return detail.Frames
}

// topOriginal returns the source of the top app frame, or nothing if that has none.
func topOriginal(frames []stack.Frame) stack.Original {
	for _, f := range frames {
		if f.InApp && f.Original != nil {
			return *f.Original
		} else if f.InApp {
			break
		}
	}
	return stack.Original{}
}
