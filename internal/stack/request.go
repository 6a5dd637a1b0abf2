package stack

import (
	"bytes"
	"net/http"
	"strings"
)

// A Request is a request that failed.
type Request struct {
	// Method is empty if it is not known.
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

// NamedRequest returns the request that the message itself gives. Its Path is empty if it gives none.
func (t *Trace) NamedRequest(m *Message) Request {
	return Request{Path: m.Address, Status: t.Status(m)}
}

// Request returns the failed request that an error is most likely about. Among those that
// fit what the error says, it is the newest of the highest standing.
func (t *Trace) Request(m *Message) (likeliest Request, found bool) {
	status := t.Status(m)
	mustHaveNoAnswer := status == 0 && (m.Network || t.ErrorName == "TypeError" && !t.HasFrames())
	best := unfit
	for _, breadcrumb := range t.FailedRequests {
		r := parseRequest(breadcrumb)
		if status != 0 && r.Status != status || mustHaveNoAnswer && r.Status != 0 || !m.mayName(r.Path) {
			continue
		}
		if standing := r.standing(t.Route); standing > best {
			likeliest, best = r, standing
		}
	}
	// Beacons fail all the time, and throw nothing. So one is not blamed for an error that is not about a request.
	if best == likeBeacon && !mustHaveNoAnswer && !m.MentionsRequest && !m.Opaque {
		return Request{}, false
	}
	return likeliest, best != unfit
}

// A standing says how likely a failed request is to be the app's own, and to have thrown. One
// with no answer may just have been cancelled by the failure, or stopped by an ad blocker.
type standing int

const (
	unfit standing = iota
	// likeBeacon is a POST with no answer that nothing ties to the app, as blocked analytics are.
	likeBeacon
	unanswered
	// unansweredOwn went to an API, or to a path that has a word of the page's route.
	unansweredOwn
	answered
)

func (r Request) standing(route string) standing {
	if r.Status != 0 {
		return answered
	}
	for segment := range strings.SplitSeq(pathOf(r.Path), "/") {
		if segment == "api" || segment == "graphql" || segment != "" && hasSegment(route, segment) {
			return unansweredOwn
		}
	}
	if r.Method == http.MethodPost {
		return likeBeacon
	}
	return unanswered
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
	return bytes.HasSuffix(Request{Path: path}.AppendEndpoint(other[:0], ""), Request{Path: m.Address}.AppendEndpoint(named[:0], ""))
}
