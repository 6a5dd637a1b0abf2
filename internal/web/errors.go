package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// maxDiscardedBytes bounds how much of a refused body is read before its connection is closed.
const maxDiscardedBytes = 32 << 20

var statuses = map[problem.Code]int{
	problem.Validation:          http.StatusBadRequest,
	problem.Unauthenticated:     http.StatusUnauthorized,
	problem.Forbidden:           http.StatusForbidden,
	problem.NotFound:            http.StatusNotFound,
	problem.MethodNotAllowed:    http.StatusMethodNotAllowed,
	problem.Conflict:            http.StatusConflict,
	problem.TooLarge:            http.StatusRequestEntityTooLarge,
	problem.UnsupportedEncoding: http.StatusUnsupportedMediaType,
	problem.RateLimited:         http.StatusTooManyRequests,
	problem.Internal:            http.StatusInternalServerError,
	problem.Unavailable:         http.StatusServiceUnavailable,
	problem.Timeout:             http.StatusGatewayTimeout,
}

var (
	// ErrNoRoute answers a path that is not the service's.
	ErrNoRoute = problem.New(problem.NotFound, "There is no such route.",
		"Every route is at or under CLIENTERRORS_PATH; /health and /metrics are on CLIENTERRORS_OPS_LISTEN.")
	errMethod = problem.New(problem.MethodNotAllowed, "This route does not take that method.",
		"The Allow header lists those that it takes.")
	errTimeout = problem.New(problem.Timeout, "The request took too long.",
		"Try again: a search over a shorter time, or a report with the same reportId, which stores it once.")
	errSlow         = problem.New(problem.Timeout, "The request took too long to arrive.", "Send it again.")
	errCut          = problem.New(problem.Validation, "The request's body ended early, or its chunks are malformed.", "Send it again.")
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
	p, header := s.Classify(err), c.Response().Header()
	status := statuses[p.Code]
	switch {
	case errors.Is(err, context.Canceled): // the caller has gone
	case status >= http.StatusInternalServerError && s.logLimiter(p.Code).Allow():
		s.config.Log.Error("request failed", "requestId", header.Get(echo.HeaderXRequestID), "route", c.Path(), "code", p.Code, "cause", p)
	case p.Code == problem.Unauthenticated && p.Cause != nil && s.refusalLog.Allow():
		s.config.Log.Info("sign-in refused", "requestId", header.Get(echo.HeaderXRequestID), "cause", p.Cause)
	}
	switch p.Code {
	case problem.Unavailable:
		SetRetryAfter(c, problem.RetryAfter)
	case problem.Unauthenticated:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	default:
	}
	return p, status
}

// logLimiter lets few lines through during an outage, in which every request fails
// for one cause, and which may be a full disk.
func (s *Server) logLimiter(code problem.Code) *rate.Limiter {
	if code == problem.Unavailable {
		return s.outageLog
	}
	return s.failureLog
}

// Classify returns the problem that a caller is told of err.
func (s *Server) Classify(err error) *problem.Error {
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return p
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return ErrNoRoute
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

// BodyError returns the problem that stands for a failure to read a request's body.
func BodyError(err error) error {
	if _, isProblem := errors.AsType[*problem.Error](err); err == nil || isProblem {
		return err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errSlow
	}
	return errCut
}

func (s *Server) answerError(c echo.Context, err error) {
	p, status := s.Explain(c, err)
	if c.Response().Committed {
		return
	}
	header := c.Response().Header()
	body, _ := json.Marshal(newEnvelope(p, header.Get(echo.HeaderXRequestID)))
	if !stillSending(c.Request()) {
		_ = c.JSONBlob(status, body)
		return
	}
	// The answer leaves at once, and the rest of the request is then discarded. Many
	// clients look at no answer until they have sent everything, and would see only a reset.
	connection := http.NewResponseController(c.Response())
	_ = connection.EnableFullDuplex()
	header.Set(echo.HeaderConnection, "close")
	header.Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	_ = c.JSONBlob(status, body)
	_ = connection.Flush()
	_, _ = io.CopyN(io.Discard, c.Request().Body, maxDiscardedBytes)
}

// stillSending reports whether a large body is partly unread. net/http deals with
// the rest of a small one, and a client that expects 100 Continue waits for the answer.
func stillSending(r *http.Request) bool {
	if 0 <= r.ContentLength && r.ContentLength <= ordinaryBytes || r.Header.Get("Expect") != "" {
		return false
	}
	_, err := r.Body.Read(nil)
	return !errors.Is(err, io.EOF)
}

func newEnvelope(p *problem.Error, requestID string) envelope {
	return envelope{p.Code, p.Message, p.Hint, requestID}
}

// SetRetryAfter sets Retry-After to wait, and returns the header's value.
func SetRetryAfter(c echo.Context, wait time.Duration) string {
	seconds := retryAfterSeconds(wait)
	c.Response().Header().Set(echo.HeaderRetryAfter, seconds)
	return seconds
}

// retryAfterSeconds rounds wait up to whole seconds, at least 1.
func retryAfterSeconds(wait time.Duration) string {
	return strconv.Itoa(max(1, int(math.Ceil(wait.Seconds()))))
}
