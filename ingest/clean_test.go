package ingest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/scrub"
)

func cleaned(r Report) Report {
	NewCleaner(scrub.New(scrub.Options{})).Clean(&r)
	return r
}

func TestEveryFieldIsDeclaredInFull(t *testing.T) {
	for _, f := range Columns {
		if f.Type == "" {
			t.Errorf("%s has a Go type with no column type", f.Column)
		}
	}
	for _, f := range TextFields {
		if f.Max == 0 || f.Name == "" {
			t.Errorf("%s lacks a length or a name", f.Column)
		}
	}
}

func TestTagsAreScrubbedAsKeysWithValues(t *testing.T) {
	got := cleaned(Report{Tags: Tags{
		"password": "x", "plan": "pro", "ada@example.com": "yes", "note": "for ada@example.com", "blank": " ",
		strings.Repeat("é", 50): strings.Repeat("é", 500),
	}}).Tags
	want := Tags{"password": "[secret]", "plan": "pro", "[email]": "yes", "note": "for [email]", strings.Repeat("é", 32): strings.Repeat("é", 200)}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	many := Tags{}
	for i := range 50 {
		many[fmt.Sprint("key", i)] = "value"
	}
	if n := len(cleaned(Report{Tags: many}).Tags); n != 20 {
		t.Errorf("%d tags are kept", n)
	}
}

func TestTheNewestBreadcrumbsAreKeptOldestFirst(t *testing.T) {
	var sent Breadcrumbs
	for i := 40; i > 0; i-- {
		sent = append(sent, Breadcrumb{time.Unix(int64(i), 0), CustomCrumb, fmt.Sprint("step ", i, " by ada@example.com")})
	}
	got := cleaned(Report{Breadcrumbs: append(sent, Breadcrumb{time.Unix(99, 0), "console", "a log line"})}).Breadcrumbs
	if len(got) != 30 || got[0].Text != "step 11 by [email]" || got[29].Text != "step 40 by [email]" {
		t.Errorf("got %v", got)
	}
}

func TestScrubbedFingerprintsStayApart(t *testing.T) {
	of := func(parts ...string) Fingerprint { return cleaned(Report{Fingerprint: parts}).Fingerprint }
	if got := of("{{ default }}", "checkout", "502"); !slices.Equal(got, Fingerprint{"{{ default }}", "checkout", "502"}) {
		t.Errorf("a harmless fingerprint became %q", got)
	}
	a, b := of("ada@example.com"), of("bob@example.com")
	if a[0] != "[email]" || slices.Equal(a, b) || !slices.Equal(a, of("ada@example.com")) {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestTheFailedRequestsAreThoseJustBeforeTheError(t *testing.T) {
	now := time.Now()
	failed := Breadcrumb{now, RequestCrumb, "POST /pay 500"}
	for name, c := range map[string]struct {
		trail Breadcrumbs
		want  string
	}{
		"among others":   {Breadcrumbs{failed, {now, RequestCrumb, "GET /cart 200"}, {now, NavigationCrumb, "/sorry"}}, failed.Text},
		"with no answer": {Breadcrumbs{failed, {now, RequestCrumb, "GET /cart 0"}}, "GET /cart 0, POST /pay 500"},
		"before a click": {Breadcrumbs{failed, {now, ClickCrumb, "button"}}, ""},
		"long ago":       {Breadcrumbs{{now.Add(-time.Minute), RequestCrumb, failed.Text}}, ""},
	} {
		if got := strings.Join(c.trail.failedRequests(now), ", "); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCleaningTwiceEqualsOnce(t *testing.T) {
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"password", "=", " ", "ada@example.com", "4111111111111111", "/a?b=c", "é", "\x00", "plan", strings.Repeat("long ", 45),
	}), 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	for seed := range 300 {
		once := cleaned(Report{
			Fingerprint: rapid.SliceOfN(texts, 0, 25).Example(seed),
			Tags:        rapid.MapOfN(texts, texts, 0, 5).Example(seed),
			Breadcrumbs: Breadcrumbs{{Type: CustomCrumb, Text: texts.Example(seed)}},
		})
		if twice := cleaned(once); !reflect.DeepEqual(once, twice) {
			t.Fatalf("seed %d:\n%q %q\n%q %q", seed, once.Fingerprint, once.Tags, twice.Fingerprint, twice.Tags)
		}
	}
}

func TestDebugIDsFollowTheirScrubbedScripts(t *testing.T) {
	const first, second = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	got := cleaned(Report{
		Stack: "Error\n    at f (https://a.test/a.js?user=ada:1:2)\n    at g (https://a.test/b.js?m=1:3:4)",
		DebugIDs: DebugIDs{
			"https://a.test/a.js?user=ada": first, "https://a.test/unused.js": first,
			"https://a.test/b.js?m=1": first, "https://a.test/b.js?m=2": second,
		},
	}).DebugIDs
	if want := (DebugIDs{"https://a.test/a.js?[query]": first}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestALongRequestKeepsItsStatus(t *testing.T) {
	got := cleaned(Report{Breadcrumbs: Breadcrumbs{{Type: RequestCrumb, Text: "GET /trpc/" + strings.Repeat("cart.list,", 40) + " 200"}}}).Breadcrumbs[0]
	if len(got.Text) != 200 || !strings.HasSuffix(got.Text, " 200") || got.Failed() {
		t.Errorf("got %q", got.Text)
	}
}

func TestTheReportersNameLeavesTheAppsNameAlone(t *testing.T) {
	r := Report{Message: "No seat for Larkspur", App: "larkspur-web", Environment: "Marta Larkspur"}
	(&Cleaner{scrubber: scrub.New(scrub.Options{}), reporter: scrub.NewKnown("Marta Larkspur")}).Clean(&r)
	if r.Message != "No seat for [personal]" || r.App != "larkspur-web" || r.Environment != "[personal]" {
		t.Errorf("got %q, %q and %q", r.Message, r.App, r.Environment)
	}
}
