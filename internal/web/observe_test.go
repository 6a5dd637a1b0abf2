package web

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
)

func TestAPanicOrAPassedDeadlineStillEndsInAnAnswer(t *testing.T) {
	var log strings.Builder
	s, err := New(Config{
		DatabaseAway: func(error) bool { return false },
		Log:          slog.New(slog.NewTextHandler(&log, nil)), Metrics: prometheus.NewRegistry(),
	})
	if err != nil {
		t.Fatal(err)
	}
	s.Echo.GET("/panic", func(echo.Context) error { panic("private words") })
	s.Echo.GET("/slow", func(c echo.Context) error {
		<-c.Request().Context().Done()
		return c.Request().Context().Err()
	}, Within(time.Millisecond))

	for path, want := range map[string]struct {
		status      int
		code, cause string
	}{
		"/panic": {500, "INTERNAL", "observe_test.go"},
		"/slow":  {504, "TIMEOUT", "deadline exceeded"},
	} {
		answer := httptest.NewRecorder()
		s.Echo.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
		if body := answer.Body.String(); answer.Code != want.status || !strings.Contains(body, want.code) || strings.Contains(body, want.cause) {
			t.Errorf("%s: %d %s", path, answer.Code, body)
		}
		if !strings.Contains(log.String(), want.cause) || strings.Contains(log.String(), "private") {
			t.Errorf("%s: the log is %s", path, &log)
		}
	}
}
