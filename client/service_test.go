package client_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/client"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func connect(t *testing.T, s *apptest.Service, options ...client.Option) *client.Client {
	t.Helper()
	c, err := client.New(append([]client.Option{
		client.WithURL(s.Origin), client.WithToken(s.Token("ada")), client.WithLogger(slog.New(slog.DiscardHandler)),
	}, options...)...)
	apptest.Must(t, err)
	return c
}

// loseFirstAnswer lets a request reach the service, and then breaks the connection.
type loseFirstAnswer struct{ attempts int }

func (l *loseFirstAnswer) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if l.attempts++; l.attempts == 1 && err == nil {
		return nil, errors.Join(io.ErrUnexpectedEOF, response.Body.Close())
	}
	return response, err
}

func TestServiceStoresOneRowDespiteALostAnswer(t *testing.T) {
	s, transport := apptest.Start(t), &loseFirstAnswer{}
	c := connect(t, s, client.WithHTTPClient(&http.Client{Transport: transport}), client.WithAppVersion("1.4.2"))
	report := client.FromError("checkout", errors.New("no card for ada@example.com"))
	report.Route, report.RequestID, report.OccurredAt = "/cart?coupon=ABC", "req-7", time.Unix(1e9, 0)
	report.ErrorCode, report.App, report.Environment, report.Tags = "402", "shop", "staging", map[string]string{"plan": "pro"}
	if result, err := c.Report(t.Context(), report); !result.Accepted || transport.attempts != 2 {
		t.Fatalf("%+v, %v after %d attempts", result, err, transport.attempts)
	}
	rows := s.Reports("")
	if len(rows) != 1 || s.Count("occurred_at = $1 AND error_code = '402' AND app = 'shop' AND environment = 'staging' AND tags->>'plan' = 'pro'", report.OccurredAt) != 1 {
		t.Fatalf("stored %v", rows)
	}
	wantFields(t, rows[0], map[string]any{
		"userId": "ada", "scope": "checkout", "message": "no card for [email]", "route": "/cart",
		"requestId": "req-7", "appVersion": "1.4.2", "stack": report.Stack,
	})
}

func TestServiceRefusals(t *testing.T) {
	s := apptest.Start(t)
	for kind, c := range map[error]*client.Client{
		client.ErrValidation:     connect(t, s),
		client.ErrAuthentication: connect(t, s, client.WithToken("stale")),
		client.ErrNotFound:       connect(t, s, client.WithURL(s.Origin+"/elsewhere")),
	} {
		_, err := c.Report(t.Context(), client.Report{Scope: "no message"})
		if e, ok := errors.AsType[*client.Error](err); !ok || !errors.Is(err, kind) || e.Code == "" || e.Hint == "" || e.RequestID == "" {
			t.Errorf("got %#v, want %v", err, kind)
		}
	}
}

func TestServiceLimitEndsAStorm(t *testing.T) {
	s := apptest.Start(t, "--per-user-per-minute", "2")
	c := connect(t, s)
	logger := slog.New(c.SlogHandler(slog.DiscardHandler, slog.LevelError))
	for range 1000 {
		logger.Error("boom")
	}
	apptest.Must(t, c.Close(t.Context()))
	if stored, refused := s.Count("scope = 'slog'"), s.Metric(`clienterrors_reports_total{outcome="rate_limited"}`); stored != 2 || refused != 1 || c.Dropped() != 998 {
		t.Errorf("%d stored, %v refused, %d dropped", stored, refused, c.Dropped())
	}
}
