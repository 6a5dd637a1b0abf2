package client_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/clienterrors/clienterrors/client"
)

// serve runs handler behind Recover, and returns the panic that came through.
func serve(t *testing.T, c *client.Client, handler http.HandlerFunc) (escaped any) {
	defer func() { escaped = recover() }()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/cart?coupon=ABC", nil)
	r.Header.Set("X-Request-Id", "req-7")
	c.Recover(handler).ServeHTTP(httptest.NewRecorder(), r)
	return nil
}

func readNil(_ http.ResponseWriter, r *http.Request) { _ = r.Response.Status + r.Response.Proto }

func TestRecoverReportsWhereThePanicBegan(t *testing.T) {
	f := &fake{}
	c := f.client(t)
	if serve(t, c, readNil) == nil {
		t.Error("the panic was swallowed")
	}
	body := f.sent(t, c, 1)[0]
	wantFields(t, body, map[string]any{
		"scope": "http.panic", "route": "/cart", "requestId": "req-7",
		"message": "runtime error: invalid memory address or nil pointer dereference",
	})
	wantTopFrame(t, body, "client_test.readNil", "integrations_test.go")
	if stack, _ := body["stack"].(string); !strings.Contains(stack, "/client/recover.go:") {
		t.Errorf("the middleware is not named by its own package: %s", stack)
	}
}

type hostileError struct{}

func (hostileError) Error() string { return "hostile" }
func (hostileError) Is(error) bool { panic("in Is") }

func TestRecoverPassesOnTheSameValue(t *testing.T) {
	for value, message := range map[any]string{
		"text": "text", io.EOF: "EOF", struct{ Name string }{"Ada"}: "a value of type struct { Name string }",
		http.ErrAbortHandler: "", hostileError{}: "",
	} {
		f := &fake{answers: []answer{{Status: 403}}}
		c := f.client(t)
		if escaped := serve(t, c, func(http.ResponseWriter, *http.Request) { panic(value) }); escaped != value {
			t.Errorf("panic(%v) came through as %v", value, escaped)
		}
		for _, body := range f.sent(t, c, min(len(message), 1)) {
			wantFields(t, body, map[string]any{"message": message})
		}
	}
}

func TestSlogHandlerReportsErrorsAndPassesAllOn(t *testing.T) {
	f, log := &fake{}, new(bytes.Buffer)
	c := f.client(t)
	logger := slog.New(c.SlogHandler(slog.NewTextHandler(log, nil), slog.LevelError)).With("request_id", "req-7", "turnId", 3)
	logger.Warn("slow")
	logger.Error("charge failed", "customer", "Ada Byron", "error", io.EOF, "scope", "checkout")
	logger.WithGroup("oauth").Error("", "scope", "openid")

	bodies := f.sent(t, c, 2)
	wantFields(t, bodies[0], map[string]any{
		"scope": "checkout", "message": "charge failed: EOF", "errorName": "error", "requestId": "req-7", "turnId": 3.0, "customer": nil,
	})
	wantTopFrame(t, bodies[0], "client_test.TestSlogHandlerReportsErrorsAndPassesAllOn", "integrations_test.go")
	wantFields(t, bodies[1], map[string]any{"scope": "slog", "message": "ERROR", "requestId": "req-7"})
	if text := log.String(); strings.Count(text, "request_id=req-7") != 3 || !strings.Contains(text, "Ada Byron") {
		t.Errorf("the app's log has %q", text)
	}
}

func TestSlogHandlerLooksInsideGroups(t *testing.T) {
	f := &fake{}
	c := f.client(t)
	logger := slog.New(c.SlogHandler(nil, nil))
	logger.Error("charge failed", slog.Group("payment", "error", io.EOF, "scope", "card"), slog.Group("", "request_id", "req-7"))
	logger.WithGroup("oauth").With(slog.Group("", "scope", "openid")).Error("refused", "error", io.EOF)

	bodies := f.sent(t, c, 2)
	wantFields(t, bodies[0], map[string]any{"message": "charge failed: EOF", "errorName": "error", "scope": "slog", "requestId": "req-7"})
	wantFields(t, bodies[1], map[string]any{"message": "refused: EOF", "scope": "slog"})
}

func TestSlogHandlerWithNilsReportsErrors(t *testing.T) {
	f := &fake{}
	c := f.client(t)
	logger := slog.New(c.SlogHandler(nil, nil))
	logger.Warn("slow")
	logger.Error("failed")
	wantFields(t, f.sent(t, c, 1)[0], map[string]any{"message": "failed"})
}

type guardedError struct{ error }

func (guardedError) LogValue() slog.Value { return slog.StringValue("withheld") }

func TestSlogHandlerHeedsAnErrorsLogValue(t *testing.T) {
	f := &fake{}
	c := f.client(t)
	slog.New(c.SlogHandler(slog.DiscardHandler, slog.LevelError)).Error("failed", "error", guardedError{errors.New("Ada Byron")})
	wantFields(t, f.sent(t, c, 1)[0], map[string]any{"message": "failed: withheld"})
}

func TestSlogHandlerDoesNotReportTheClientsOwnWarnings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, log, logger := &fake{answers: []answer{dropped, {Status: 401}}}, new(bytes.Buffer), new(slog.Logger)
		c := f.client(t, client.WithRetries(0), client.WithLogger(logger))
		*logger = *slog.New(c.SlogHandler(slog.NewTextHandler(log, nil), slog.LevelWarn))
		for range 2 {
			logger.Error("boom")
			synctest.Wait()
		}
		f.sent(t, c, 3) // Flush sends the unanswered one again.
		if strings.Count(log.String(), "not delivered") != 2 {
			t.Errorf("the app's log has %q", log)
		}
	})
}
