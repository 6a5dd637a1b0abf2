package app_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// TestGroupingQuality logs the pairwise F1 of each test app; run it with -v.
func TestGroupingQuality(t *testing.T) {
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
			checkF1(t, "without maps", bugs, settledGroups(t, s), 0.85)

			builds, _ := filepath.Glob(filepath.Join("../../testdata", app, "?.?.?"))
			for _, dir := range builds {
				_, err := upload(t, s, filepath.Base(dir), dir)
				apptest.Must(t, err)
			}
			checkF1(t, "after a late upload", bugs, settledGroups(t, s), 0.95)

			checked := 0
			for i, id := range reportIDs(t, s) {
				if want := captured[i].Origin; want != nil {
					checked++
					if got := topOriginal(framesOf(t, s, id, s.AdminToken())); got.File != want.File || got.Line != want.Line {
						t.Errorf("report %d, of %s: the top frame is at %s:%d, want %v", i+1, bugs[i], got.File, got.Line, *want)
					}
				}
			}
			t.Logf("%d top frames checked", checked)
		})
	}
}

func TestSentryAndOurSDKShareAGroup(t *testing.T) {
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
		s.Report("bob", c.Report, "User-Agent", c.UserAgent)
		bugs = append(bugs, c.Bug)
	}
	checkF1(t, "without maps", bugs, settledGroups(t, s), 1)
	_, err := upload(t, s, "1.0.0", "../../testdata/shop/1.0.0")
	apptest.Must(t, err)
	checkF1(t, "with the maps of one release", bugs, settledGroups(t, s), 1)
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
	apptest.Eventually(t, "grouping", func() bool {
		return s.Count(`EXISTS (SELECT FROM clienterrors_group_change) OR EXISTS (
			SELECT FROM clienterrors_group_signature g JOIN clienterrors_sourcemap_versions v USING (app_version)
			WHERE g.revision < v.revision)`) == 0
	})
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
