package grouping_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/internal/grouping"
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
