package app_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

const (
	sentryEvent   = "{}\n" + `{"type":"event"}` + "\n" + `{"message":"no card for ada@example.com"}`
	sentrySession = "{}\n" + `{"type":"session"}` + "\n{}"
)

func TestCapturedSentryRequests(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--allowed-origins", "http://127.0.0.1:55500", "--per-user-per-minute", "100")
	for range 2 { // the second time, each is a retry
		for _, request := range capturedRequests(t, "sentry.jsonl") {
			target := "/sentry"
			if _, dsn, ok := strings.Cut(request.URL, "/api/"); ok {
				target += "/api/" + dsn
			}
			answer, _ := request.replay(s, target)
			id, _ := answer.JSON["id"].(string)
			if request.Method == http.MethodOptions {
				checkPreflight(t, answer)
			} else if answer.Status != http.StatusOK || strings.HasPrefix(request.Body, `{"event_id":"`+id+`"`) != strings.Contains(request.Body, "event_id") {
				t.Errorf("%s: %s", request.Name, answer)
			}
		}
	}
	checkStored(t, s, map[string]int{
		`breadcrumbs::text ~ 'button#|POST /api/conflict 409'`: 9,
		"true": 18, "user_id = 'ada'": 5, "user_id IS NULL": 13,
		"app_version IN ('1.0.0', '1.1.0') AND route LIKE '/%' AND occurred_at IS NOT NULL AND stack LIKE '%.js:%' AND browser LIKE 'Chrom%'": 18,
		"scope = 'sentry' AND message = 'Checkout took too long' AND error_name IS NULL":                                                      9,
		"scope = 'unhandledrejection'": 2,
		"message = 'Could not restore the saved card' AND stack LIKE 'Error: %CheckoutPage-wdkK5aI0.js:1:514%Caused by: InvalidCharacterError: %:1:491%'": 1,
		"assistant_client_error::text ~ 'example.test|u-17|Zoë|en-US|v=1.1.0|Mozilla'":                                                                    0,
	})
	checkSeries(t, s, map[string]float64{
		`sessions_total{outcome="counted"}`:                         1,
		`skipped_items_total{format="sentry",type="attachment"}`:    2,
		`skipped_items_total{format="sentry",type="client_report"}`: 2,
		`reports_total{outcome="invalid"}`:                          0,
	})
}

func TestADSNKeySignsNobodyIn(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	answer := s.Do(http.MethodPost, "/sentry/api/1/envelope/?sentry_key=abc", "", sentryEvent, "X-Sentry-Auth", "Sentry sentry_key=abc")
	if answer.Status != http.StatusUnauthorized || s.Count("true") != 0 {
		t.Errorf("got %s", answer)
	}
}

func TestARefusalCountsOnlyIfItBroughtAReport(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	large := func(kind string) string {
		return `{"type":"` + kind + `","length":50000}` + "\n" + strings.Repeat("x", 50000)
	}
	var refused float64
	for _, c := range []struct {
		route, body string
		reports     float64
	}{
		{"/sentry/api/1/envelope/", "{}\n" + `{"type":"client_report"}` + "\n{}\n", 0},
		{"/sentry", "{}\n" + large("transaction"), 0},
		{"/reporting", `[{"type":"deprecation"}]`, 0},
		{"/sentry", sentryEvent, 1},
		{"/sentry", sentrySession + sentryEvent[2:], 1},
		{"/sentry", sentryEvent + "\n" + large("attachment"), 1},
		{"/sentry", "no envelope", 1},
		{"/reporting", `[{"type":"deprecation"},{"type":"crash"}]`, 1},
		{"", sentrySession, 1},
	} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, c.body)
		apptest.Must(t, w.Close())
		for encoding, body := range map[string]string{"identity": c.body, "gzip": packed.String()} {
			answer := s.Do(http.MethodPost, c.route, "", body, "Content-Encoding", encoding)
			before := refused
			refused = s.Metric(`clienterrors_reports_total{outcome="unauthenticated"}`)
			if answer.Status != http.StatusUnauthorized || refused-before != c.reports {
				t.Errorf("%s %.80q, %s: %s, counted as %v", c.route, c.body, encoding, answer, refused-before)
			}
		}
	}
}

func TestOnlySentryEventsTakeTokens(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute", "1")
	var answer apptest.Answer
	for i, step := range []struct {
		body   string
		status int
	}{{sentrySession, 200}, {"{", 400}, {sentryEvent, 200}, {sentrySession, 200}, {"{", 400}, {sentryEvent, 429}} {
		if answer = s.Do(http.MethodPost, "/sentry", s.Token("ada"), step.body); answer.Status != step.status {
			t.Errorf("request %d: %s", i, answer)
		}
	}
	if answer.Header.Get("X-Sentry-Rate-Limits") != "60:error:key" || answer.Header.Get("Retry-After") != "60" || answer.JSON["code"] != "RATE_LIMITED" {
		t.Errorf("%s with %v", answer, answer.Header)
	}
	if s.Post("ada", `{"scope":"a","message":"b"}`).Accepted() {
		t.Error("the native route has a bucket of its own")
	}
	checkSeries(t, s, map[string]float64{
		`reports_total{outcome="accepted"}`: 1, `reports_total{outcome="rate_limited"}`: 2,
		`reports_total{outcome="invalid"}`: 2, `reports_total{outcome="failed"}`: 0,
	})
}

func TestPackedEnvelopes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for encoding, open := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
	} {
		pack := func(text string) []byte {
			var packed bytes.Buffer
			w := open(&packed)
			_, _ = io.WriteString(w, text)
			apptest.Must(t, w.Close())
			return packed.Bytes()
		}
		whole := pack(sentryEvent)
		for status, body := range map[int][]byte{200: whole, 400: whole[:len(whole)/2], 413: pack(sentryEvent + strings.Repeat("\n", 1<<20))} {
			if answer := s.Do(http.MethodPost, "/sentry/api/7/envelope", s.Token("ada"), body, "Content-Encoding", encoding); answer.Status != status {
				t.Errorf("%s: %s, want %d", encoding, answer, status)
			}
		}
	}
	checkStored(t, s, map[string]int{"true": 3, "message = 'no card for [email]'": 3})
}
