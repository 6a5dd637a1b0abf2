package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// capturedRequest is one line of a file in testdata/requests.
type capturedRequest struct {
	Name, Method, URL, Body string
	Headers                 map[string]string
}

func capturedRequests(t *testing.T, file string) []capturedRequest {
	return testkit.ReadLines[capturedRequest](t, "../../testdata/requests/"+file)
}

// replay sends the request to target as it was captured, but with real
// credentials of the user "ada" wherever it had any. It reports whether it had.
func (r capturedRequest) replay(s *apptest.Service, target string) (answer apptest.Answer, signedIn bool) {
	var headers []string
	for name, value := range r.Headers {
		switch http.CanonicalHeaderKey(name) {
		case "Cookie":
			value, signedIn = "sessionId="+s.Token("ada"), true
		case "Authorization":
			value, signedIn = "Bearer "+s.Token("ada"), true
		case "Origin":
			if strings.HasPrefix(r.URL, value+"/") {
				value = s.Origin
			}
		}
		headers = append(headers, name, value)
	}
	return s.Do(r.Method, target, "", r.Body, headers...), signedIn
}

// checkPreflight fails unless the answer lets the captured request's POST follow.
func checkPreflight(t *testing.T, answer apptest.Answer) {
	t.Helper()
	asked := answer.Request.Header
	if answer.Status != http.StatusNoContent || answer.Header.Get("Access-Control-Allow-Origin") != asked.Get("Origin") ||
		answer.Header.Get("Access-Control-Allow-Headers") != asked.Get("Access-Control-Request-Headers") {
		t.Errorf("preflight: %s with %v", answer, answer.Header)
	}
}

// checkStored compares numbers of rows that match SQL conditions.
func checkStored(t *testing.T, s *apptest.Service, want map[string]int) {
	t.Helper()
	for where, count := range want {
		if got := s.Count(where); got != count {
			t.Errorf("%d rows with %s, want %d", got, where, count)
		}
	}
}

func checkSeries(t *testing.T, s *apptest.Service, want map[string]float64) {
	t.Helper()
	for series, value := range want {
		if got := s.Metric("clienterrors_" + series); got != value {
			t.Errorf("%s = %v, want %v", series, got, value)
		}
	}
}
