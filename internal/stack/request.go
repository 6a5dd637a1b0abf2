package stack

import (
	"bytes"
	"net/http"
	"strings"
)

// A Request is a request that failed.
type Request struct {
	Method, Path string
	// Status is 0 if no answer came.
	Status int
}

// Status returns the HTTP status that an error gives as its code or in its message, or 0.
func (t *Trace) Status(m *Message) int {
	if status := parseStatus(t.ErrorCode); status >= http.StatusBadRequest {
		return status
	}
	return m.Status
}

// Request returns the failed request that an error is most likely about: the newest one
// that fits what the error says. One that got an answer goes before one that got none,
// which may just have been cancelled by the failure, or stopped by an ad blocker.
func (t *Trace) Request(m *Message) (likeliest Request, found bool) {
	status := t.Status(m)
	mustHaveNoAnswer := status == 0 && (m.Network || t.ErrorName == "TypeError" && !t.HasFrames())
	for _, breadcrumb := range t.FailedRequests {
		r := parseRequest(breadcrumb)
		switch {
		case status != 0 && r.Status != status, mustHaveNoAnswer && r.Status != 0, !m.mayName(r.Path):
		case r.Status != 0:
			return r, true
		case !found:
			likeliest, found = r, true
		}
	}
	return likeliest, found
}

// parseRequest reads a breadcrumb of the form "METHOD path status".
func parseRequest(text string) Request {
	method, rest, _ := strings.Cut(text, " ")
	path, status, _ := strings.Cut(rest, " ")
	return Request{Method: method, Path: path, Status: parseStatus(status)}
}

// mayName is false if the message is about a request to another endpoint. The message
// may give the path without the prefix that the app's HTTP client adds.
func (m *Message) mayName(path string) bool {
	if m.Address == "" || !m.MentionsRequest || m.React {
		return true
	}
	var named, other [MaxTemplate]byte
	return bytes.HasSuffix(AppendEndpoint(other[:0], path), AppendEndpoint(named[:0], m.Address))
}
