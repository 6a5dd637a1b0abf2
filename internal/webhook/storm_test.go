package webhook

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

func TestAStormEndsInOneSummary(t *testing.T) {
	r := newRig(t)
	other := r.replica(r.url)
	r.newBugs("ada", 25)
	r.newBugs("zoe", 25)
	r.expect(strings.Repeat("group.new ", 15), other)
	r.newBugs("bob", 2)
	r.expect("", other)
	r.pass(stormCap.Lull)
	if got := r.expect("group.summary", other)[0]; got.Data["new"] != 37.0 || !strings.Contains(got.Text, "37 more new") {
		t.Errorf("got %+v", got)
	}

	r.newBugs("bob", 2) // stragglers wait for the window's end
	r.expect("")
	r.pass(stormCap.MaxWait)
	r.expect("")
	r.pass(stormCap.Window)
	if got := r.expect("group.summary")[0]; got.Data["new"] != 2.0 {
		t.Errorf("got %+v", got)
	}
	r.newBugs("bob", 1)
	r.expect("group.new")
}

func TestAReceiverThatComesBackMeetsNoFlood(t *testing.T) {
	r := newRig(t)
	for _, user := range []string{"ada", "bob", "eve", "zoe"} {
		r.newBugs(user, 15)
		r.must(r.queue(t.Context()))
		r.pass(time.Hour)
	}
	got := r.expect(strings.Repeat("group.new ", 10) + "group.summary " + strings.Repeat("group.new ", 5))
	if summary := got[10]; summary.Data["new"] != 45.0 {
		t.Errorf("got %+v", summary)
	}
}

func TestOneCallerCannotSpendThePlaces(t *testing.T) {
	r := newRig(t)
	r.report("ada", "", "cart is empty")
	r.expect("group.new")
	r.setStatus("cart is empty", grouping.Resolved)
	r.pass(stormCap.Window)

	r.newBugs("eve", 30)
	r.expect(strings.Repeat("group.new ", 10))
	r.newBugs("eve", 30)
	r.report("bob", "", "checkout failed")
	r.report("zoe", "", "cart is empty")
	got := r.expect("group.new group.regressed")
	if got[0].Data["title"] != "checkout failed" || got[1].Data["title"] != "cart is empty" {
		t.Errorf("got %+v", got)
	}
}

func TestTheMostUsersComeFirst(t *testing.T) {
	r := newRig(t)
	for _, user := range []string{"ada", "bob", "eve"} {
		r.newBugs(user, 10)
	}
	r.burst("checkout failed", "production", 7)
	if got := r.expect(strings.Repeat("group.new ", 15))[14]; got.Data["title"] != "checkout failed" {
		t.Errorf("got %+v", got)
	}

	// A group that has missed its place leads the summary once it has more users.
	r.report("zoe", "", "login failed")
	r.expect("")
	r.burst("login failed", "", 7)
	r.newBugs("zoe", stormCap.Named)
	r.expect("")
	r.pass(stormCap.MaxWait)
	got := r.expect("group.summary")[0]
	if named, _ := got.Data["groups"].([]any); len(named) != stormCap.Named || !strings.Contains(got.Text, "them all. · group 32: login failed · ") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryRegressionIsNamed(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 30)
	r.expect(strings.Repeat("group.new ", 10))
	r.pass(stormCap.Window)
	r.expect("group.summary")
	r.setStatus("%", grouping.Resolved)
	r.pass(stormCap.Window)

	r.bugs = 0
	r.newBugs("bob", 150)
	named := map[string]bool{}
	for _, got := range r.expect(strings.Repeat("group.regressed ", 15)) {
		named[fmt.Sprint(got.Data["id"])] = true
	}
	r.pass(stormCap.Lull)
	_, details, _ := strings.Cut(r.expect("group.summary")[0].Text, " · ")
	for _, id := range regexp.MustCompile(`\d+`).FindAllString(details, -1) {
		named[id] = true
	}
	for id := 1; id <= 30; id++ {
		if !named[fmt.Sprint(id)] {
			t.Errorf("group %d is not named in %s", id, details)
		}
	}
}

func TestPlacesAreKeptForOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fill := func(callers ...string) *places {
			p := newPlaces(stormCap)
			for range 60 {
				c := candidate{rapid.Bool().Draw(t, "regression"), rapid.SampledFrom(callers).Draw(t, "caller"), true}
				if p.fits(c) {
					p.take(c)
				}
			}
			return p
		}
		if p := fill("eve"); !p.fits(candidate{false, "ada", true}) || !p.fits(candidate{true, "ada", true}) {
			t.Fatalf("one caller has left no room: %+v", p)
		}
		if p := fill("ada", "bob", "eve", ""); p.taken > stormCap.Events || p.byOtherThanRegressions > stormCap.Events-stormCap.Reserve {
			t.Fatalf("too many places are taken: %+v", p)
		}
	})
}
