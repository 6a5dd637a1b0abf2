package client

import (
	"cmp"
	"errors"
	"net/http"
)

// Recover is a middleware that reports a panic in next, under the scope
// "http.panic", and then lets it go on. So put it inside the middleware, if any,
// that turns a panic into an error page.
//
// It is not inlined, or its frame would pass for one of the caller's package.
//
//go:noinline
func (c *Client) Recover(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			value := recover()
			if value == nil {
				return
			}
			c.reportPanic(value, callers(1), w, r)
			panic(value)
		}()
		next.ServeHTTP(w, r)
	})
}

func (c *Client) reportPanic(value any, stack []uintptr, w http.ResponseWriter, r *http.Request) {
	defer suppress()
	if err, ok := value.(error); ok && errors.Is(err, http.ErrAbortHandler) {
		return
	}
	c.queue.addBuilt(func() Report {
		report := describe(value)
		report.Scope, report.Stack, report.Route = "http.panic", stackText(stack), r.URL.EscapedPath()
		report.RequestID = cmp.Or(w.Header().Get("X-Request-Id"), r.Header.Get("X-Request-Id"))
		return report
	})
}
