package apptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
)

var httpClient = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Answer is a response, read whole.
type Answer struct {
	Status int
	Header http.Header
	Body   string
	// JSON is the body, if that is a JSON object.
	JSON map[string]any
	// Request is what was sent, with its body in Sent.
	Request *http.Request
	Sent    []byte
}

// Accepted reports whether the answer is 202 {"accepted":true}.
func (a Answer) Accepted() bool { return a.Status == http.StatusAccepted && a.JSON["accepted"] == true }

func (a Answer) String() string { return strconv.Itoa(a.Status) + " " + a.Body }

// Do sends a request to target, which is a whole URL or what follows P. token
// may be empty. body is nil, a string, bytes, or a value to send as JSON.
// headers are names and values in turn.
func (s *Service) Do(method, target, token string, body any, headers ...string) Answer {
	s.t.Helper()
	var sent []byte
	var err error
	switch body := body.(type) {
	case nil:
	case string:
		sent = []byte(body)
	case []byte:
		sent = body
	default:
		sent, err = json.Marshal(body)
		Must(s.t, err)
		headers = append([]string{"Content-Type", "application/json"}, headers...)
	}
	if !strings.HasPrefix(target, "http://") {
		target = s.URL + target
	}
	request, err := http.NewRequestWithContext(context.Background(), method, target, bytes.NewReader(sent))
	Must(s.t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := httpClient.Do(request)
	Must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	Must(s.t, err)
	answer := Answer{Status: response.StatusCode, Header: response.Header, Body: string(data), Request: request, Sent: sent}
	_ = json.Unmarshal(data, &answer.JSON)
	return answer
}

// Post sends body to P as user.
func (s *Service) Post(user string, body any, headers ...string) Answer {
	s.t.Helper()
	return s.Do(http.MethodPost, "", s.Token(user), body, headers...)
}

// Report is Post, and fails the test unless the report is accepted.
func (s *Service) Report(user string, body any, headers ...string) {
	s.t.Helper()
	if answer := s.Post(user, body, headers...); !answer.Accepted() {
		s.t.Fatalf("the report was not accepted: %s", answer)
	}
}

// Get sends a GET to target, as for Do.
func (s *Service) Get(target, token string) Answer {
	s.t.Helper()
	return s.Do(http.MethodGet, target, token, nil)
}

// Reports returns the items of GET P with that query, as an admin sees them.
func (s *Service) Reports(query string) []map[string]any {
	s.t.Helper()
	answer := s.Get("?"+query, s.AdminToken())
	var page struct{ Items []map[string]any }
	if json.Unmarshal([]byte(answer.Body), &page) != nil || answer.Status != http.StatusOK {
		s.t.Fatalf("listing reports: %s", answer)
	}
	return page.Items
}

// Metric returns the value of a series, written as /metrics writes it.
func (s *Service) Metric(series string) float64 {
	s.t.Helper()
	for line := range strings.Lines(s.Get(s.Ops+"/metrics", "").Body) {
		if text, ok := strings.CutPrefix(line, series+" "); ok {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			Must(s.t, err)
			return value
		}
	}
	s.t.Fatalf("/metrics lacks %s", series)
	return 0
}
