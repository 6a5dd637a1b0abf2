package grouping_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	oldBuild   = "pay-Bx3kQ9aZ.js"
	knownBuild = "pay-D7fGh2Lm.js"
	newBuild   = "pay-C9tYu4Wq.js"
)

func TestRegression(t *testing.T) {
	r := newRig(t)
	for name, c := range map[string]struct {
		// other has another bug's reports, had this one's before it is resolved, and next the one after.
		other, had, resolvedIn, next string
		regresses                    bool
	}{
		"a later release":                 {had: "1.9", next: "1.10", regresses: true},
		"a stale tab":                     {had: "1.0 1.1", next: "1.1"},
		"an older release":                {had: "1.1", next: "1.0"},
		"a release in between":            {had: "1.0 1.2", next: "1.1"},
		"a hotfix beside a beta":          {had: "1.0.0 2.0.0-beta", next: "1.0.1", regresses: true},
		"an old major version":            {other: "1.5", had: "1.0 2.0", next: "1.5"},
		"an older major version":          {had: "3.0", next: "1.0"},
		"a stray build number":            {had: "1.0.0 4711", next: "1.2.0", regresses: true},
		"a stray number alone":            {had: "999.9.9", next: "1.2.0", regresses: true},
		"a stray number that came last":   {other: "1.0.0 1.2.0", had: "1.0.0 999.9.9", next: "1.2.0", regresses: true},
		"the fix by its commit":           {other: "1.0 1.3.0-abc1234", had: "1.0", resolvedIn: "abc1234", next: "1.3.0-abc1234", regresses: true},
		"a build in between":              {had: "100 105", next: "103"},
		"the fix under a longer name":     {other: "1.0 1.3.0-abc1234", had: "1.0", resolvedIn: "1.3.0", next: "1.3.0-abc1234", regresses: true},
		"no version":                      {had: "-", next: "-", regresses: true},
		"a first version":                 {had: "-", next: "1.0", regresses: true},
		"a later name":                    {had: "beta", next: "alpha", regresses: true},
		"an earlier name":                 {other: "alpha", had: "beta", next: "alpha"},
		"before the fix":                  {had: "1.0", resolvedIn: "1.3", next: "1.2"},
		"the fix":                         {had: "1.0", resolvedIn: "1.3", next: "1.3", regresses: true},
		"after the fix":                   {had: "1.0", resolvedIn: " 1.3 ", next: "1.10", regresses: true},
		"a fix that was seen to fail":     {had: "1.0 1.1", resolvedIn: "1.1", next: "1.1", regresses: true},
		"a name before the fix":           {other: "alpha beta gamma", had: "alpha", resolvedIn: "gamma", next: "beta"},
		"a name after the fix":            {other: "alpha beta", had: "alpha", resolvedIn: "beta", next: "gamma", regresses: true},
		"a rebuilt script":                {had: "1.0/" + knownBuild, next: "1.0/" + newBuild, regresses: true},
		"the same script":                 {had: "1.0/" + knownBuild, next: "1.0/" + knownBuild},
		"an older build":                  {other: "1.0/" + oldBuild, had: "1.0/" + knownBuild, next: "1.0/" + oldBuild},
		"an older release that's rebuilt": {had: "1.0/" + oldBuild + " 1.1/" + knownBuild, next: "1.0/" + newBuild},
	} {
		// Each case is an app of its own.
		report := func(releases, message string) (g figures.Group) {
			for release := range strings.FieldsSeq(releases) {
				version, script, _ := strings.Cut(strings.TrimPrefix(release, "-"), "/")
				g = r.grouped(row{app: name, version: version, script: script, message: message})
			}
			return g
		}
		report(c.other, "Something quite different")
		before := report(c.had, "")
		r.update(before.ID, grouping.Change{Status: grouping.Resolved, ResolvedIn: new(c.resolvedIn)})
		after := report(c.next+" "+c.next, "")

		want := map[bool]string{false: "true resolved false 0", true: "true open true 1"}[c.regresses]
		r.shows(name, want, after.ID == before.ID, after.Status, after.Regressed,
			r.number(`SELECT count(*) FROM clienterrors_outbox WHERE type = 'group.regressed' AND group_id = %d`, after.ID))
	}
}

func TestIgnoredGroupAndBackdatedReportDoNotRegress(t *testing.T) {
	r := newRig(t)
	g := r.grouped(row{version: "1.0"})
	r.setStatus(g.ID, grouping.Ignored)
	r.equal("ignored", r.grouped(row{version: "1.1"}).Status, grouping.Ignored)

	r.setStatus(g.ID, grouping.Resolved)
	r.sql(`UPDATE assistant_client_error SET create_date = now() - interval '1 hour' WHERE id = %d`, r.insert(row{version: "1.2"}))
	r.catchUp()
	r.shows("resolved", "resolved 1 new, 0 regressed", r.group(g.ID).Status, r.events())
}

func TestErasedReleaseStillHadTheBug(t *testing.T) {
	r := newRig(t)
	g := r.grouped(row{user: "cy", version: "1.0"})
	r.grouped(row{user: "ann", version: "1.2"})
	r.setStatus(g.ID, grouping.Resolved)
	_, err := r.Erase(t.Context(), "ann")
	r.must(err)
	for _, version := range []string{"1.1", "1.2"} {
		r.equal("after a tab on "+version, r.grouped(row{version: version}).Status, grouping.Resolved)
	}
	r.equal("after a later release", r.grouped(row{user: "ann", version: "1.3"}).Regressed, true)

	_, err = r.Erase(t.Context(), "ann")
	r.must(err)
	r.shows("the history", "[resolved regressed] true", r.history(g.ID), r.group(g.ID).RegressedIn == nil)
}

func TestReportsUncountedAtResolvingAreNoRegression(t *testing.T) {
	r := newRig(t)
	g := r.grouped(row{version: "1.0"})
	r.insert(row{version: "1.1"})
	r.setStatus(g.ID, grouping.Resolved)
	r.equal("status", r.grouped(row{version: "1.1"}).Status, grouping.Resolved)
}

func TestRepeatedAndStaleChanges(t *testing.T) {
	r := newRig(t)
	g := r.grouped(row{version: "1.0"})
	resolve := grouping.Change{
		Status: grouping.Resolved, ResolvedIn: new("1.1"), Note: "Told ann@example.com", By: grouping.Actor{UserID: "ada", Name: "Ada"}, IfRevision: &g.Revision,
	}
	for range 2 {
		r.update(g.ID, resolve)
	}
	entries, err := r.History(t.Context(), g.ID)
	r.must(err)
	r.shows("after a double click", "1 ada Ada Told ann@example.com", len(entries), *entries[0].UserID, *entries[0].UserName, *entries[0].Note)

	r.grouped(row{version: "1.2"})
	if _, err := r.Update(t.Context(), []int64{g.ID}, resolve); !errors.Is(err, grouping.ErrStale) {
		t.Errorf("a page from before the regression: %v", err)
	}
	r.shows("after it", "true 1.2 [resolved:1.1 regressed:1.2]", r.group(g.ID).Regressed, text(r.group(g.ID).RegressedIn), r.history(g.ID))

	for _, id := range []int64{0, 999, 1 << 40} {
		if _, err := r.Update(t.Context(), []int64{id}, resolve); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("group %d: %v", id, err)
		}
	}
}

func TestBugIsAnnouncedWhenItReachesAnAlertingEnvironment(t *testing.T) {
	r := newRig(t, "production")
	report := func(environment, version string) string {
		r.grouped(row{environment: environment, version: version})
		return r.events()
	}
	r.equal("in staging", report("staging", "1.0"), "0 new, 0 regressed")
	r.equal("in production", report("production", "1.0"), "1 new, 0 regressed")
	r.equal("there again", report("production", "1.0"), "1 new, 0 regressed")
	g := r.groupOf(1)
	r.setStatus(g.ID, grouping.Resolved)
	r.equal("back in staging", report("staging", "1.1"), "1 new, 0 regressed")
	r.equal("a stale tab in production", report("production", "1.0"), "1 new, 0 regressed")
	r.equal("back in production", report("production", "1.1"), "1 new, 1 regressed")
	report("staging", "1.2")

	for reportID, want := range map[int64]string{
		r.number(`SELECT min(data->>'reportId') FROM clienterrors_outbox`): "production 1.0",
		0: "production 1.1",
	} {
		alert, err := r.Alert(t.Context(), g.ID, reportID)
		r.must(err)
		r.shows("the alert", want, alert.Environment, alert.AppVersion)
	}
	lastHour, err := r.LastHour(t.Context(), 5)
	r.must(err)
	r.shows("the last hour", "1 4 7", len(lastHour), lastHour[0].Filtered.Count, lastHour[0].Count)

	r.grouped(row{message: "Nobody says where"})
	r.equal("with no environment", r.events(), "2 new, 1 regressed")
}

// Without maps, the reports of main.js in two versions pass for one bug.
func TestStatusStaysWithItsReportsWhenAnUploadSplitsAGroup(t *testing.T) {
	for name, c := range map[string]struct {
		status grouping.Status
		first  string
		want   string
	}{
		"ignored":                      {grouping.Ignored, "1", "ignored false open false 2 new, 0 regressed"},
		"ignored, the newer map first": {grouping.Ignored, "2", "ignored false open false 2 new, 0 regressed"},
		"resolved":                     {grouping.Resolved, "1", "resolved false open false 1 new, 1 regressed"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			before := r.grouped(row{version: "1", script: "main.js"})
			r.setStatus(before.ID, c.status)
			r.equal("the group without maps", r.grouped(row{version: "2", script: "main.js"}).ID, before.ID)

			for _, version := range []string{c.first, map[string]string{"1": "2", "2": "1"}[c.first]} {
				r.upload(version, "main.js", map[string]string{"1": "charge", "2": "refund"}[version])
				r.catchUp()
			}
			old, fresh := r.groupOf(1), r.groupOf(2)
			r.shows("the two groups", c.want, old.Status, old.Regressed, fresh.Status, fresh.Regressed, r.events())
			r.shows("their ids and histories", "true ["+string(c.status)+"] [split]", old.ID == before.ID, r.history(old.ID), r.history(fresh.ID))
			r.audit()
		})
	}
}
