package grouping_test

import (
	"errors"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
)

func (r *rig) merge(id int64, others ...int64) {
	r.Helper()
	r.must(r.Merge(r.Context(), id, others, grouping.Actor{UserID: "ada"}))
}

func (r *rig) unmerge(id int64, parts ...int64) {
	r.Helper()
	r.must(r.Unmerge(r.Context(), id, parts, grouping.Actor{UserID: "ada"}))
}

func TestMergeHoldsForLaterReportsAndCanBeUndone(t *testing.T) {
	r := newRig(t)
	apple := r.grouped(row{user: "ann", version: "1", message: "apple"})
	berry := r.grouped(row{user: "ann", version: "1", message: "berry"})
	cherry := r.grouped(row{user: "bob", version: "1", message: "cherry"})
	r.setStatus(berry.ID, grouping.Ignored)

	r.merge(berry.ID, cherry.ID)
	for range 2 {
		r.merge(apple.ID, berry.ID, apple.ID)
	}
	g := r.group(cherry.ID)
	r.shows("at once", "true apple open 3 2 [merged]", g.ID == apple.ID, g.Title, g.Status, g.Count, g.Users, r.history(apple.ID))
	r.equal("a later release", r.grouped(row{user: "cy", version: "2", message: "cherry"}).ID, apple.ID)
	r.equal("found by a merged title", r.list(figures.GroupQuery{Search: words("cherry")}).Total, 1)
	detail, err := r.Group(t.Context(), apple.ID, figures.Filter{}, figures.Window{})
	r.must(err)
	r.equal("what is merged", detail.Merged, []grouping.Part{{ID: berry.ID, Title: "berry", Status: grouping.Open, Notes: []grouping.HistoryEntry{}}})
	r.audit()

	err = r.Unmerge(t.Context(), apple.ID, []int64{cherry.ID}, grouping.Actor{})
	if p, ok := errors.AsType[*problem.Error](err); !ok || p.Code != problem.Validation {
		t.Errorf("taking out a group that is inside a part: %v", err)
	}
	for range 2 {
		r.unmerge(apple.ID)
	}
	g = r.group(cherry.ID)
	r.shows("after one undo", "true open 3 1", g.ID == berry.ID, g.Status, g.Count, r.group(apple.ID).Count)
	r.unmerge(berry.ID)
	r.equal("the status that it had", r.group(berry.ID).Status, grouping.Ignored)
	g = r.group(cherry.ID)
	r.shows("after both", "true cherry open 2 3 new, 0 regressed", g.ID == cherry.ID, g.Title, g.Status, g.Count, r.events())
	r.audit()
}

func TestMergeHoldsThroughUploads(t *testing.T) {
	r := newRig(t)
	target := r.grouped(row{version: "1", script: "main.js"})
	r.grouped(row{version: "2", script: "main.js"})
	other := r.grouped(row{version: "2", script: "cart.js", message: "No price is known"})
	r.merge(target.ID, other.ID)
	r.upload("1", "main.js", "charge")
	r.upload("2", "main.js", "refund")
	r.upload("2", "cart.js", "total")
	r.catchUp()
	r.shows("with maps", "1 3 true", len(r.groups()), r.group(target.ID).Count, r.group(other.ID).ID == target.ID)
	r.audit()

	r.unmerge(target.ID)
	r.shows("undone", "3 total (src/total.js)", len(r.groups()), r.group(other.ID).Culprit)
	r.audit()
}

func TestMergeIsNoRegressionAndOutlivesTheTargetsReports(t *testing.T) {
	r := newRig(t)
	target := r.grouped(row{user: "zelda", version: "1", message: "Zelda has no cart"})
	r.setStatus(target.ID, grouping.Resolved)
	source := r.grouped(row{user: "bob", version: "2", message: "berry"})
	r.setStatus(source.ID, grouping.Resolved)
	r.merge(target.ID, source.ID)
	_, err := r.Erase(t.Context(), "zelda")
	r.must(err)
	g := r.group(target.ID)
	r.shows("the group", "berry resolved 1 []", g.Title, g.Status, g.Count, tablesWith(t, r.url, "zelda"))
	r.equal("after a later release", r.grouped(row{version: "3", message: "berry"}).Regressed, true)
}

func TestMergesThatAreRefused(t *testing.T) {
	r := newRig(t)
	shop, desk := r.grouped(row{app: "shop"}), r.grouped(row{app: "desk"})
	overflow := r.number(`INSERT INTO clienterrors_group (overflow, app) VALUES (true, 'shop') RETURNING id`)
	for name, c := range map[string]struct {
		others []int64
		want   problem.Code
	}{
		"none": {nil, problem.Validation}, "itself": {[]int64{shop.ID}, problem.Validation}, "too many": {make([]int64, grouping.MaxGroupsAtOnce+1), problem.Validation},
		"another app": {[]int64{desk.ID}, problem.Validation}, "the overflow": {[]int64{overflow}, problem.Validation},
		"an unknown id": {[]int64{1 << 40}, problem.NotFound},
	} {
		err := r.Merge(t.Context(), shop.ID, c.others, grouping.Actor{})
		if p, ok := errors.AsType[*problem.Error](err); !ok || p.Code != c.want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestMergeKeepsARegression(t *testing.T) {
	r := newRig(t)
	for _, status := range []grouping.Status{grouping.Resolved, grouping.Ignored, grouping.Open} {
		app := string(status)
		target := r.grouped(row{app: app, version: "1", message: "apple"})
		source := r.grouped(row{app: app, version: "1", message: "berry"})
		r.setStatus(target.ID, status)
		r.setStatus(source.ID, grouping.Resolved)
		r.grouped(row{app: app, version: "2", message: "berry"})

		r.merge(target.ID, source.ID)
		g := r.group(target.ID)
		r.shows(app+", merged", "open true 2", g.Status, g.Regressed, text(g.RegressedIn))
		r.unmerge(target.ID)
		g = r.group(target.ID)
		r.shows(app+", undone", app+" false true", g.Status, g.Regressed, r.group(source.ID).Regressed)
	}
	r.equal("the events", r.events(), "6 new, 3 regressed")
}

// The target's regression is a wrong guess, which the maps take back.
func TestAWithdrawnRegressionHidesNoMergedGroup(t *testing.T) {
	r := newRig(t)
	target := r.grouped(row{version: "1", script: "main.js"})
	r.setStatus(target.ID, grouping.Resolved)
	r.equal("regressed", r.grouped(row{version: "2", script: "main.js"}).Regressed, true)
	r.grouped(row{version: "2", script: "pay.js"})
	r.merge(target.ID, r.grouped(row{version: "1", message: "berry"}).ID)
	r.upload("1", "main.js", "charge")
	r.upload("2", "main.js", "refund")
	r.upload("2", "pay.js", "refund")
	r.catchUp()
	r.shows("with maps", "open 2", r.group(target.ID).Status, r.group(target.ID).Count)
	r.unmerge(target.ID)
	r.equal("on its own", r.group(target.ID).Status, grouping.Resolved)
}
