package grouping_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestErasedReleaseStaysBeforeTheFix(t *testing.T) {
	r := newRig(t)
	g := r.grouped(row{user: "ann", version: "aaa111f"})
	r.grouped(row{version: "bbb222f"})
	r.update(g.ID, grouping.Change{Status: grouping.Resolved, ResolvedIn: new("ccc333f")})
	_, err := r.Erase(t.Context(), "ann")
	r.must(err)
	r.equal("after an old tab", r.grouped(row{version: "aaa111f"}).Status, grouping.Resolved)
	r.equal("after the fix", r.grouped(row{version: "ccc333f"}).Regressed, true)
}

func TestErasedPrereleaseKeepsItsPlace(t *testing.T) {
	r := newRig(t)
	for next, regresses := range map[string]bool{"-beta.7": false, "-rc.1": false, "-rc.2": false, "-rc.10": true, "-final": true, "": true} {
		app := "shop" + next
		r.grouped(row{app: app, version: "2.0.0-beta.7", message: "Something quite different"})
		g := r.grouped(row{app: app, version: "1.0.0"})
		r.grouped(row{app: app, version: "2.0.0-rc.2", user: "ann"})
		r.setStatus(g.ID, grouping.Resolved)
		_, err := r.Erase(t.Context(), "ann")
		r.must(err)
		r.equal("after 2.0.0"+next, r.grouped(row{app: app, version: "2.0.0" + next}).Regressed, regresses)
	}
}

func TestAStrayVersionKeepsNoBugResolved(t *testing.T) {
	r := newRig(t)
	for _, seenIn := range []string{"1.0.0 47", "47", "1.0.0 1.999.0", "1.0.0 99.0.0"} {
		var id int64
		for version := range strings.FieldsSeq(seenIn) {
			id = r.grouped(row{app: seenIn, version: version}).ID
		}
		r.setStatus(id, grouping.Resolved)
		r.equal("1.1.0 after "+seenIn, r.grouped(row{app: seenIn, version: "1.1.0"}).Regressed, true)
	}
}

func TestReleasesFromPublicThreads(t *testing.T) {
	type thread struct {
		ID, ThenSeenIn string
		SeenIn         []string
		ResolvedIn     *string
		Reopens        bool
	}
	r := newRig(t)
	for _, c := range testkit.ReadLines[thread](t, filepath.Join(testkit.Root(t), "testdata", "release-order.jsonl")) {
		var id int64
		for _, version := range c.SeenIn {
			id = r.grouped(row{app: c.ID, version: version}).ID
		}
		r.update(id, grouping.Change{Status: grouping.Resolved, ResolvedIn: c.ResolvedIn})
		r.equal(c.ID, r.grouped(row{app: c.ID, version: c.ThenSeenIn}).Regressed, c.Reopens)
	}
}

// It times the pass for one report from an old tab, in a resolved group with 3,600 versions on each side of the resolve.
func BenchmarkResolvedGroupWithManyVersions(b *testing.B) {
	r := rigOn(b, testkit.Database(b))
	report := func(major int) {
		r.sql(`INSERT INTO assistant_client_error (scope, message, app_version) SELECT 'test', 'apple', '%d.' || n FROM generate_series(1, 3600) n, generate_series(1, 2)`, major)
		r.catchUp()
	}
	report(2)
	id := r.groupOf(1).ID
	r.setStatus(id, grouping.Resolved)
	report(1)
	for b.Loop() {
		r.equal("the status", r.grouped(row{message: "apple", version: "1.7"}).Status, grouping.Resolved)
	}
	r.equal("the signatures", r.number(`SELECT count(*) FROM clienterrors_group_signature WHERE group_id = %d`, id), int64(7200))
}
