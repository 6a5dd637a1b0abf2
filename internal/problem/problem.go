// Package problem holds the errors that a caller of the service may see. Their
// message and hint are fixed text: never reported text, never a credential.
package problem

import (
	"fmt"
	"time"
)

// Code is the machine-readable kind of a problem.
type Code string

// The codes of the error envelope.
const (
	Validation          Code = "VALIDATION"
	Unauthenticated     Code = "UNAUTHENTICATED"
	Forbidden           Code = "FORBIDDEN"
	NotFound            Code = "NOT_FOUND"
	MethodNotAllowed    Code = "METHOD_NOT_ALLOWED"
	Conflict            Code = "CONFLICT"
	TooLarge            Code = "TOO_LARGE"
	UnsupportedEncoding Code = "UNSUPPORTED_ENCODING"
	RateLimited         Code = "RATE_LIMITED"
	Unavailable         Code = "UNAVAILABLE"
	Timeout             Code = "TIMEOUT"
	Internal            Code = "INTERNAL"
)

// RetryAfter is how long a caller is asked to wait after an Unavailable.
const RetryAfter = 2 * time.Second

// Error is a refusal or failure, worded for the caller.
type Error struct {
	Code Code
	// Message says what is wrong, and Hint what to do about it.
	Message, Hint string
	// Cause goes to the log alone.
	Cause error
}

// New returns a problem with no cause.
func New(code Code, message, hint string) *Error {
	return &Error{Code: code, Message: message, Hint: hint}
}

// Because returns a copy of e with the given cause.
func (e *Error) Because(cause error) *Error {
	return &Error{Code: e.Code, Message: e.Message, Hint: e.Hint, Cause: cause}
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return fmt.Sprintf("%s (%v)", e.Message, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Is lets errors.Is match a problem that Because has copied.
func (e *Error) Is(target error) bool {
	t, ok := target.(*Error)
	return ok && t.Code == e.Code && t.Message == e.Message
}
