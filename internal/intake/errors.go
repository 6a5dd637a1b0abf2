package intake

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

var statuses = map[problem.Code]int{
	problem.Validation:          http.StatusBadRequest,
	problem.Unauthenticated:     http.StatusUnauthorized,
	problem.Forbidden:           http.StatusForbidden,
	problem.NotFound:            http.StatusNotFound,
	problem.MethodNotAllowed:    http.StatusMethodNotAllowed,
	problem.TooLarge:            http.StatusRequestEntityTooLarge,
	problem.HeaderTooLarge:      http.StatusRequestHeaderFieldsTooLarge,
	problem.UnsupportedEncoding: http.StatusUnsupportedMediaType,
	problem.RateLimited:         http.StatusTooManyRequests,
	problem.Internal:            http.StatusInternalServerError,
	problem.Unavailable:         http.StatusServiceUnavailable,
	problem.Timeout:             http.StatusGatewayTimeout,
}

var (
	errNoRoute = problem.New(problem.NotFound, "There is no such route.",
		"Every route is at or under CLIENTERRORS_PATH; /health and /metrics are on CLIENTERRORS_OPS_LISTEN.")
	errMethod = problem.New(problem.MethodNotAllowed, "This route does not take that method.",
		"The Allow header lists those that it takes.")
	errTimeout = problem.New(problem.Timeout, "The request took too long.",
		"Try again: a search over a shorter time, or a report with the same reportId, which stores it once.")
	errDatabaseAway = problem.New(problem.Unavailable, "The database cannot be reached.", "Try again after Retry-After.")
	errInternal     = problem.New(problem.Internal, "The service failed.", "Its log has the cause, under this requestId.")
)

// envelope is the body of every error answer.
type envelope struct {
	Code      problem.Code `json:"code"`
	Message   string       `json:"message"`
	Hint      string       `json:"hint"`
	RequestID string       `json:"requestId"`
}

// Explain returns what the caller is told of err, with its status, and sets
// the headers that go with it. The cause goes to the log.
func (s *Server) Explain(c echo.Context, err error) (*problem.Error, int) {
	p, header := s.classify(err), c.Response().Header()
	status := statuses[p.Code]
	switch {
	case errors.Is(err, context.Canceled): // the caller has gone
	case status >= http.StatusInternalServerError && s.failureLog.Allow():
		s.config.Log.Error("request failed", "requestId", header.Get(echo.HeaderXRequestID), "route", c.Path(), "code", p.Code, "cause", p)
	case p.Code == problem.Unauthenticated && p.Cause != nil && s.refusalLog.Allow():
		s.config.Log.Info("sign-in refused", "requestId", header.Get(echo.HeaderXRequestID), "cause", p.Cause)
	}
	switch p.Code {
	case problem.Unavailable:
		setRetryAfter(c, problem.RetryAfter)
	case problem.Unauthenticated:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	default:
	}
	return p, status
}

func (s *Server) classify(err error) *problem.Error {
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return p
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return errNoRoute
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return errMethod
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return errTimeout.Because(err)
	case s.config.DatabaseAway(err):
		return errDatabaseAway.Because(err)
	default:
		return errInternal.Because(err)
	}
}

func (s *Server) answerError(c echo.Context, err error) {
	if p, _ := s.Explain(c, err); !c.Response().Committed {
		writeProblem(c.Response(), p)
	}
}

// Refuse answers a request that has reached no route.
func Refuse(w http.ResponseWriter, p *problem.Error) {
	w.Header().Set(echo.HeaderXRequestID, requestID(""))
	writeProblem(w, p)
}

func writeProblem(w http.ResponseWriter, p *problem.Error) {
	body, _ := json.Marshal(envelope{p.Code, p.Message, p.Hint, w.Header().Get(echo.HeaderXRequestID)})
	w.Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	w.WriteHeader(statuses[p.Code])
	_, _ = w.Write(body)
}

// setRetryAfter sets Retry-After to wait in whole seconds, at least 1, and returns them.
func setRetryAfter(c echo.Context, wait time.Duration) string {
	seconds := strconv.Itoa(max(1, int(math.Ceil(wait.Seconds()))))
	c.Response().Header().Set(echo.HeaderRetryAfter, seconds)
	return seconds
}
