package client_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/client"
)

// answer is one scripted outcome of an attempt.
type answer struct {
	Fault   string
	Status  int
	Headers map[string]string
	Body    string
}

var (
	accepted = answer{Status: 202, Body: `{"accepted":true}`}
	limited  = answer{Status: 202, Headers: map[string]string{"Retry-After": "2"}, Body: `{"accepted":false}`}
	dropped  = answer{Fault: "drop"}
	hung     = answer{Fault: "hang"}

	boom = client.Report{Scope: "test", Message: "boom"}
)

type attempt struct {
	request    *http.Request
	body       map[string]any
	start, end time.Time
}

// fake is a transport that gives its answers in turn, and then accepts.
type fake struct {
	mu       sync.Mutex
	answers  []answer
	attempts []attempt
	warnings bytes.Buffer
}

func (f *fake) RoundTrip(r *http.Request) (*http.Response, error) {
	seen := attempt{request: r, start: time.Now()}
	if err := json.NewDecoder(r.Body).Decode(&seen.body); err != nil {
		return nil, err
	}
	next := accepted
	f.mu.Lock()
	if len(f.answers) > 0 {
		next, f.answers = f.answers[0], f.answers[1:]
	}
	f.mu.Unlock()
	if next.Fault == "hang" {
		<-r.Context().Done()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	seen.end = time.Now()
	f.attempts = append(f.attempts, seen)
	if next.Fault != "" {
		return nil, errors.Join(io.ErrUnexpectedEOF, r.Context().Err())
	}
	header := http.Header{}
	for name, value := range next.Headers {
		header.Set(name, value)
	}
	return &http.Response{StatusCode: next.Status, Header: header, Body: io.NopCloser(strings.NewReader(next.Body))}, nil
}

func (f *fake) options() []client.Option {
	return []client.Option{client.WithHTTPClient(&http.Client{Transport: f}), client.WithLogger(slog.New(slog.NewTextHandler(&f.warnings, nil)))}
}

func (f *fake) client(t testing.TB, options ...client.Option) *client.Client {
	t.Helper()
	c, err := client.New(append(append(f.options(), client.WithURL("http://service.test")), options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// sent flushes c and returns the bodies that arrived, of which there must be count.
func (f *fake) sent(t *testing.T, c *client.Client, count int) (bodies []map[string]any) {
	t.Helper()
	if err := c.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, a := range f.attempts {
		bodies = append(bodies, a.body)
	}
	if len(bodies) != count {
		t.Fatalf("%d reports were sent, want %d: %v", len(bodies), count, bodies)
	}
	return bodies
}

func wantFields(t *testing.T, body, want map[string]any) {
	t.Helper()
	for name, value := range want {
		if body[name] != value {
			t.Errorf("%s = %#v, want %#v", name, body[name], value)
		}
	}
}
