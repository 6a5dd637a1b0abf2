package client

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// The kinds of [Error], for [errors.Is].
var (
	// ErrRetryable matches the three kinds that a later attempt may get past.
	ErrRetryable  = errors.New("retryable")
	ErrConnection = fmt.Errorf("no answer (%w)", ErrRetryable)
	ErrRateLimit  = fmt.Errorf("rate limit (%w)", ErrRetryable)   // 429
	ErrServer     = fmt.Errorf("server error (%w)", ErrRetryable) // 5xx

	ErrAuthentication = errors.New("not signed in")  // 401
	ErrForbidden      = errors.New("forbidden")      // 403
	ErrNotFound       = errors.New("not found")      // 404
	ErrValidation     = errors.New("invalid report") // 400, 413, 415
)

// Error is a report that the service refused or did not answer. Obtain it with
// [errors.As], and test its kind with [errors.Is].
type Error struct {
	// Status is the HTTP status, or 0 if there was no answer.
	Status int
	// Code, such as "VALIDATION", and Hint are empty if a proxy answered.
	Code, Message, Hint string
	RequestID           string
	// RetryAfter is the wait that the answer asked for, if any.
	RetryAfter time.Duration

	hasRetryAfter bool
	cause         error
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return "clienterrors: no answer: " + e.Message
	}
	text := fmt.Sprintf("clienterrors: HTTP %d: %s", e.Status, e.Message)
	if e.Hint != "" {
		text += " " + e.Hint
	}
	if e.RequestID != "" {
		text += " (request " + e.RequestID + ")"
	}
	return text
}

// Unwrap returns why there was no answer.
func (e *Error) Unwrap() error { return e.cause }

// Is reports whether e is of the kind target.
func (e *Error) Is(target error) bool { return errors.Is(e.kind(), target) }

func (e *Error) kind() error {
	switch e.Status {
	case 0:
		return ErrConnection
	case http.StatusTooManyRequests:
		return ErrRateLimit
	case http.StatusUnauthorized:
		return ErrAuthentication
	case http.StatusForbidden:
		return ErrForbidden
	case http.StatusNotFound:
		return ErrNotFound
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
		return ErrValidation
	}
	if e.Status >= http.StatusInternalServerError {
		return ErrServer
	}
	return nil
}

// isOutage reports whether the service itself gave no answer. Behind a gateway, a service
// that is down is a 502, 503 or 504 page, which lacks the service's code.
func (e *Error) isOutage() bool {
	return e.Status == 0 || e.Code == "" && e.Status >= http.StatusBadGateway && e.Status <= http.StatusGatewayTimeout
}

func noAnswer(cause error) *Error { return &Error{Message: cause.Error(), cause: cause} }
