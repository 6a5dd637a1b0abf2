package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestCapturedBrowserReports(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--allowed-origins", "http://127.0.0.1:55506,https://127.0.0.1:55508")
	for _, request := range capturedRequests(t, "reporting.jsonl") {
		if answer, _ := request.replay(s, "/reporting?appVersion=1.4.2"); request.Method == http.MethodOptions {
			checkPreflight(t, answer)
		} else if !answer.Accepted() {
			t.Errorf("%s: %s", request.Name, answer)
		}
	}
	checkStored(t, s, map[string]int{
		"true": 24, "user_id = 'ada'": 9, "browser LIKE 'Firefox%'": 9,
		"scope = 'csp-violation' AND route LIKE '/page/report-%' AND app_version = '1.4.2'":           24,
		"occurred_at < create_date AND occurred_at > create_date - interval '1 minute'":               6,
		"message = 'script-src blocked eval' AND stack LIKE '%/app/report-%.js:1:7'":                  6,
		"message = 'img-src blocked http://localhost:55507' AND stack LIKE '%:55507/pixel.png%'":      6,
		`assistant_client_error::text ~ 'token=|uid=|console\.log|1 \+ 1|default-src|XMLHttpRequest'`: 0,
	})
	checkSeries(t, s, map[string]float64{`skipped_items_total{format="reporting",type="deprecation"}`: 2})
}

func TestBrowserReportsNeedACookieByDefault(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, request := range capturedRequests(t, "reporting.jsonl") {
		answer, signedIn := request.replay(s, "/reporting")
		if request.Method == http.MethodPost && (answer.Accepted() != signedIn || !signedIn && answer.Status != http.StatusUnauthorized) {
			t.Errorf("%s: %s", request.Name, answer)
		}
	}
}

func TestEachReportOfABatchTakesAToken(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute", "2")
	post := func(crashes int) apptest.Answer {
		body := "[" + strings.Repeat(`{"type":"crash","age":3600000,"body":{"reason":"oom"}},`, crashes) + `{"type":"intervention"}]`
		return s.Do(http.MethodPost, "/reporting", s.Token("ada"), body)
	}
	if answer := post(100); answer.Status != http.StatusRequestEntityTooLarge {
		t.Errorf("101 reports: %s", answer)
	}
	if answer := post(5); answer.Status != http.StatusAccepted || answer.Accepted() || answer.Header.Get("Retry-After") == "" {
		t.Errorf("over the limit: %s with %v", answer, answer.Header)
	}
	checkStored(t, s, map[string]int{"true": 2, "scope = 'crash' AND create_date - occurred_at BETWEEN '60 minutes' AND '61 minutes'": 2})
	checkSeries(t, s, map[string]float64{`reports_total{outcome="accepted"}`: 2, `reports_total{outcome="rate_limited"}`: 3})
}
