package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
)

// titles returns those of the groups that a list has, in alphabetical order.
func titles(t *testing.T, s *apptest.Service, parameters string) string {
	t.Helper()
	var found []string
	for _, g := range decoded[api.GroupPage](t, s.Get("/groups?"+parameters, s.AdminToken())).Items {
		found = append(found, g.Title)
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func TestAPatchChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	token, route := s.AdminToken(), groupRoute(t, s, "new bug")
	const note = "Fixed in https://git.example/shop/commit/9fceb02d0ae598e95dc970b74767f19372d61af8, ask marta@example.com"
	for _, step := range []struct{ body, want string }{
		{`{}`, "open <nil> <nil> <nil>"},
		{`{"assignee":" Ada@example.com "}`, "open <nil> <nil> Ada@example.com"},
		{`{"resolvedIn":"1.2.0"}`, "resolved 1.2.0 <nil> Ada@example.com"},
		{`{"note":"` + note + `"}`, "resolved 1.2.0 <nil> Ada@example.com"},
		{`{"status":"resolved","note":"again","assignee":"me"}`, "resolved 1.2.0 <nil> admin"},
		{`{"resolvedIn":null}`, "resolved <nil> <nil> admin"},
		{`{"status":"ignored","until":"2999-01-01T02:00:00+02:00"}`, "ignored <nil> 2999-01-01T00:00:00Z admin"},
		{`{"status":"ignored","assignee":null}`, "ignored <nil> 2999-01-01T00:00:00Z <nil>"},
		{`{"until":null}`, "ignored <nil> <nil> <nil>"},
		{`{"until":"2999-01-01T00:00:00Z"}`, "ignored <nil> 2999-01-01T00:00:00Z <nil>"},
		{`{"status":"open"}`, "open <nil> <nil> <nil>"},
	} {
		g := s.Do(http.MethodPatch, route, token, step.body).JSON
		if got := fmt.Sprintf("%v %v %v %v", g["status"], g["resolvedIn"], g["ignoredUntil"], g["assignee"]); got != step.want {
			t.Errorf("after %s: got %s, want %s", step.body, got, step.want)
		}
	}
	history := decoded[query.Page[grouping.HistoryEntry]](t, s.Get(route+"/history", token)).Items
	if !slices.ContainsFunc(history, func(e grouping.HistoryEntry) bool { return e.Action == "note" && *e.Note == note }) {
		t.Errorf("the note is not as it was typed: %+v", history)
	}

	for _, body := range []any{
		`{"until":"tomorrow"}`, `{"until":"2020-01-01T00:00:00Z"}`, `{"status":"resolved","until":"2999-01-01T00:00:00Z"}`, `{"assignee":7}`, `{"note":"\u0000"}`,
		object{"note": strings.Repeat("é", grouping.MaxNoteChars+1)}, object{"assignee": strings.Repeat("a", grouping.MaxAssigneeChars+1)},
	} {
		wantProblem(t, s.Do(http.MethodPatch, route, token, body), 400, "VALIDATION")
	}
}

func TestAGroupThatIsIgnoredUntilATimeOpensThen(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	route := groupRoute(t, s, "new bug")
	s.Do(http.MethodPatch, route, s.AdminToken(), object{"status": "ignored", "until": time.Now().Add(time.Hour)})
	if s.Settle(); titles(t, s, "status=ignored") != "new bug" {
		t.Fatal("it is not ignored")
	}
	s.Exec(`UPDATE clienterrors_group SET ignored_until = ignored_until - interval '1 hour'`)
	apptest.Eventually(t, "the group to open", func() bool {
		g := s.Get(route, s.AdminToken()).JSON
		return g["status"] == "open" && g["ignoredUntil"] == nil
	})
}

func TestActionsOnManyGroups(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	admin := s.AdminToken()
	act := func(method, target string, body object, groups int) {
		t.Helper()
		if got := decoded[api.Affected](t, s.Do(method, target, admin, body)).Groups; got != groups {
			t.Errorf("%s %s: %d groups, want %d", method, target, got, groups)
		}
	}
	lists := func(want map[string]string) {
		t.Helper()
		for parameters, groups := range want {
			if got := titles(t, s, parameters); got != groups {
				t.Errorf("?%s: got %q, want %q", parameters, got, groups)
			}
		}
	}
	giant := decoded[api.GroupDetail](t, s.Get(groupRoute(t, s, "old giant"), admin)).ID

	act(http.MethodPatch, "/groups?app=shop&limit=1", object{"all": true, "assignee": "me"}, 3)
	act(http.MethodPatch, "/groups?q=gone", object{"all": true, "status": "resolved", "note": "old"}, 1)
	act(http.MethodPatch, "/groups", object{"groupIds": []int64{giant, giant}, "assignee": "Ada@example.com"}, 1)
	act(http.MethodPatch, "/groups?q=nothing+has+this", object{"all": true, "status": "ignored"}, 0)
	for target, body := range map[string]object{
		"/groups": {"status": "ignored"}, "/groups?ap=shop": {"all": true, "status": "ignored"}, "/groups?since=x": {"all": true, "status": "ignored"},
		"/groups?app=shop": {"all": true, "groupIds": []int64{giant}}, "/groups?app=desk": {"all": true, "ifRevision": 1},
	} {
		wantProblem(t, s.Do(http.MethodPatch, target, admin, body), 400, "VALIDATION")
	}
	wantProblem(t, s.Do(http.MethodPatch, "/groups", admin, object{"groupIds": []int64{giant, 999}, "status": "ignored"}), 404, "NOT_FOUND")
	lists(map[string]string{
		"assignee=me": "long gone, new bug", "assignee=ada@EXAMPLE.com": "old giant", "assignee=none": "signed out",
		"status=resolved": "long gone", "status=ignored": "",
	})

	wantProblem(t, s.Do(http.MethodPost, "/groups/merge", admin, object{"all": true}), 400, "VALIDATION")
	merged := decoded[api.GroupDetail](t, s.Do(http.MethodPost, "/groups/merge?app=shop", admin, object{"all": true}))
	gone := slices.IndexFunc(merged.Merged, func(p grouping.Part) bool { return p.Title == "long gone" })
	if merged.Count != 50 || merged.Status != grouping.Open || len(merged.Merged) != 2 || gone < 0 || *merged.Merged[gone].Notes[0].Note != "old" {
		t.Fatalf("after the merge: %+v", merged)
	}
	s.Do(http.MethodDelete, fmt.Sprint("/groups/", merged.ID, "/merge/", merged.Merged[gone].ID), admin, nil)
	lists(map[string]string{"status=resolved": "long gone", "status=open": "old giant, signed out"})

	act(http.MethodPost, "/groups/delete?environment=staging", object{"all": true}, 1)
	lists(map[string]string{"": "long gone, signed out"})
	wantProblem(t, s.Get(fmt.Sprint("/groups/", giant), admin), 404, "NOT_FOUND")
	if left := len(s.Reports("")); left != 5 {
		t.Errorf("%d reports are left", left)
	}
}

func TestAResolvedGroupSaysWhyItStaysResolved(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	report := func(version string) api.GroupDetail {
		s.Report("ada", object{"scope": "test", "message": "cart is lost", "appVersion": version})
		s.Settle()
		return decoded[api.GroupDetail](t, s.Get(groupRoute(t, s, "cart"), s.AdminToken()))
	}
	route := fmt.Sprint("/groups/", report("1.1").ID)
	if g := decoded[api.GroupDetail](t, s.Do(http.MethodPatch, route, s.AdminToken(), `{"status":"resolved"}`)); g.StillHit != nil {
		t.Errorf("before any report: %+v", g.StillHit)
	}
	if hit := report("1.0").StillHit; hit == nil || !slices.Equal(hit.Versions, []string{"1.0"}) || !strings.Contains(hit.Explanation, "had the bug is 1.1") {
		t.Errorf("after an old tab: %+v", hit)
	}
	if g := report("1.2"); g.StillHit != nil || !g.Regressed {
		t.Errorf("after a later release: %+v", g)
	}
	if g := decoded[api.GroupDetail](t, s.Do(http.MethodPatch, route, s.AdminToken(), `{"status":"open","note":"looking"}`)); !g.Regressed {
		t.Error("a note has cleared the regression")
	}
}
