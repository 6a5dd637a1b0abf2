package query

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/scrub"
)

var cleaner = ingest.NewCleaner(scrub.New(scrub.Options{}))

func TestWhatPeoplePasteBecomesTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"":                               nil,
		"cart  lost\u00a0cart":           {"cart", "lost"},
		`"cart is" lost “at once”`:       {"cart is", "lost", "at once"},
		"Uncaught (in promise) Error: x": {"Error", "x"},
		"TypeError: Cannot rea…":         {"TypeError", "Cannot", "rea"},
		`" : ?`:                          {`"`, ":", "?"},
		`'req-1', "req-2";`:              {"req-1", "req-2"},
		"https://shop.test/cart?step=2":  {"/cart"},
		"x https://shop.test/#/cart?x=1": {"x", "/#/cart"},
		"GET /api/cart?id=7 failed":      {"GET", "/api/cart", "failed"},
		`user:ada User:"Ann Lee"`:        {"", ""},
	} {
		var got []string
		for _, term := range parseSearch(text, cleaner).Terms {
			got = append(got, term.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Whatever is typed has terms, and what a term looks for was typed.
func FuzzEveryWordIsATermThatCanBeMet(f *testing.F) {
	for _, text := range []string{"bob", "plan:pro x", `a\:b:c`, "https://shop.test/", `"`, `user:""`, `team:"north west",`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range parseSearch(text, cleaner).Terms {
			if term.RequestID == "" || !strings.Contains(text, term.RequestID) || !strings.Contains(text, term.TagValue) {
				t.Errorf("%q gave %+v", text, term)
			}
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
