package query

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/scrub"
)

var cleaner = ingest.NewCleaner(scrub.New(scrub.Options{}))

func TestWhatPeoplePasteBecomesWords(t *testing.T) {
	for text, want := range map[string][]string{
		"":                               nil,
		"cart  lost\u00a0cart":           {"cart", "lost"},
		`"cart is" lost`:                 {"cart is", "lost"},
		"Uncaught (in promise) Error: x": {"Error", "x"},
		"TypeError: Cannot rea…":         {"TypeError", "Cannot", "rea"},
		`" : ?`:                          {`"`, ":", "?"},
		"https://shop.test/cart?step=2":  {"/cart"},
		"https://shop.test/#/cart?x=1":   {"/#/cart"},
		"GET /api/cart?id=7 failed":      {"GET", "/api/cart", "failed"},
	} {
		if got := parseSearch(text, cleaner).words; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Whatever is typed, a search only ever narrows what the person may see.
func FuzzASearchNeverWidensAQuery(f *testing.F) {
	for _, text := range []string{"bob", "ada", "plan:free", "plan:pro", `a\:b:c`, "https://shop.test/", `"`, "req-1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		given := figures.ReportQuery{UserID: "ada", RequestID: "req-2", Route: "/cart", Tags: map[string]string{"plan": "pro"}}
		s := parseSearch(text, cleaner)
		for _, q := range append(s.byID(given), s.byContent(given)...) {
			if q.UserID != "ada" || q.RequestID != "req-2" || q.Route != "/cart" || q.Tags["plan"] != "pro" || slices.Contains(q.Words, "") {
				t.Errorf("%q gave %+v", text, q)
			}
		}
		if len(given.Tags) != 1 {
			t.Errorf("%q changed the caller's tags", text)
		}
	})
}

func FuzzAFormattedTagIsReadBack(f *testing.F) {
	f.Add("plan", "pro")
	f.Add(`a:\b\`, "https://x.test/:1")
	f.Fuzz(func(t *testing.T, key, value string) {
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if gotKey, gotValue, _ := parseTag(FormatTag(key, value)); key != "" && value != "" && (gotKey != key || gotValue != value) {
			t.Errorf("%q and %q became %q and %q", key, value, gotKey, gotValue)
		}
	})
}

func TestAUnionEndsWhereItsSlowestSearchStopped(t *testing.T) {
	at := func(id int64) figures.ReportPosition {
		return figures.ReportPosition{CreateDate: time.UnixMicro(id), ID: id}
	}
	found := func(stoppedAt figures.ReportPosition, ids ...int64) (page figures.ReportPage) {
		for _, id := range ids {
			page.Reports = append(page.Reports, store.Report{ID: id, CreateDate: at(id).CreateDate})
		}
		page.StoppedAt = stoppedAt
		return page
	}
	var finished figures.ReportPosition
	for name, c := range map[string]struct {
		results []figures.ReportPage
		ids     []int64
		cursor  string
		short   bool
	}{
		"all finished":   {[]figures.ReportPage{found(finished, 9, 5), found(finished, 7, 5)}, []int64{9, 7, 5}, "", false},
		"a full page":    {[]figures.ReportPage{found(at(2), 9, 5), found(finished, 8, 7)}, []int64{9, 8, 7}, "7_7", false},
		"two stopped":    {[]figures.ReportPage{found(at(2), 9, 5), found(at(6), 6)}, []int64{9, 6}, "6_6", true},
		"nothing so far": {[]figures.ReportPage{found(finished, 1), found(at(4))}, nil, "4_4", true},
	} {
		u := union{limit: 3}
		for _, result := range c.results {
			u.merge(result)
		}
		page := u.page()
		var ids []int64
		for _, report := range page.Items {
			ids = append(ids, report.ID)
		}
		if !slices.Equal(ids, c.ids) || OrEmpty(page.NextCursor) != c.cursor || (page.SearchedTo != nil) != c.short {
			t.Errorf("%s: got %v, cursor %q, searched to %v", name, ids, OrEmpty(page.NextCursor), page.SearchedTo)
		}
	}
}

func TestAWrongParameterIsNamed(t *testing.T) {
	for _, query := range []string{
		"limit=0", "limit=x", "since=yesterday", "cursor=x", "cursor=-999999999999999999_1", "q=%00", "scope=%ff",
		"tag=plan", "tag=plan:", "tag=plan:a&tag=plan:b", "q=" + strings.Repeat("x", MaxTextChars+1),
	} {
		values, _ := url.ParseQuery(query)
		p := Params{Values: values}
		if p.ReportRequest(0); p.Err == nil || !strings.Contains(p.Err.Error(), strings.Split(query, "=")[0]) {
			t.Errorf("%.40s: got %v", query, p.Err)
		}
	}
}

func TestATrailCountsBackFromTheCrash(t *testing.T) {
	crash := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)
	report := store.Report{CreateDate: crash.Add(time.Hour)}
	report.OccurredAt, report.Breadcrumbs = crash, ingest.Breadcrumbs{
		{Type: "custom", Text: "no time"},
		{At: crash.Add(-5 * time.Minute), Type: "request", Text: "GET /a 200"},
		{At: crash.Add(-2500 * time.Millisecond), Type: "click", Text: "button"},
		{At: crash.Add(-40 * time.Millisecond), Type: "request", Text: "GET /a 500"},
	}
	for i, step := range Trail(report) {
		if want := []string{"", "-5 min", "-2.5 s", "-40 ms"}[i]; step.Before != want || step.Failed != (i == 3) {
			t.Errorf("got %+v, want %s", step, want)
		}
	}
}
