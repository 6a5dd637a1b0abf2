// Package web is the HTTP server with its middleware, the sign-in guards, and the
// one map from an error to an answer.
package web

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// Config sets up a Server.
type Config struct {
	Auth *auth.Authenticator

	AllowedOrigins []string
	ClientAddress  echo.IPExtractor

	// DatabaseAway tells an outage, which is a 503, from a bug.
	DatabaseAway func(error) bool
	Log          *slog.Logger
	Metrics      prometheus.Registerer
}

// Server holds the middleware and the guards; the caller adds routes to Echo.
type Server struct {
	Echo *echo.Echo

	config   Config
	origins  *http.CrossOriginProtection
	limits   *limits
	answers  *answerLimits
	requests *prometheus.HistogramVec
	// These keep a flood of failed requests from flooding the log.
	failureLog, outageLog, refusalLog *rate.Limiter
}

// New returns a Server with no routes.
func New(config Config) (*Server, error) {
	s := &Server{
		Echo:       echo.New(),
		config:     config,
		origins:    http.NewCrossOriginProtection(),
		limits:     newLimits(config.Metrics),
		answers:    newAnswerLimits(),
		requests:   newRequestHistogram(config.Metrics),
		failureLog: rate.NewLimiter(5, 100),
		outageLog:  rate.NewLimiter(0.1, 20),
		refusalLog: rate.NewLimiter(1, 20),
	}
	s.Echo.IPExtractor = config.ClientAddress
	s.Echo.Pre(ignoreTrailingSlash)
	s.Echo.Use(s.observe, s.limits.limitKeepAlive, meterBody, idsAreNumbers)
	return s, s.allowOrigins(config.AllowedOrigins)
}

// ignoreTrailingSlash routes "P/" as "P", with no redirect: a beacon follows none.
func ignoreTrailingSlash(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if u := c.Request().URL; len(u.Path) > 1 && u.RawPath == "" {
			u.Path = strings.TrimSuffix(u.Path, "/")
		}
		return next(c)
	}
}

// idsAreNumbers turns a 405 into a 404 where echo has taken any text for an :id.
func idsAreNumbers(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if before, isID := strings.CutSuffix(c.Path(), ":id"); isID && errors.Is(err, echo.ErrMethodNotAllowed) &&
			strings.Trim(strings.TrimPrefix(c.Request().URL.Path, before), "0123456789") != "" {
			c.Response().Header().Del(echo.HeaderAllow)
			return echo.ErrNotFound
		}
		return err
	}
}

// PostOnly answers a GET of a path that would otherwise pass for an :id.
func PostOnly(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderAllow, "OPTIONS, POST")
	return echo.ErrMethodNotAllowed
}
