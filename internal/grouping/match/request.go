package match

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// noAnswer is the status of a request that got none. 0 stands for unknown.
const noAnswer = 1

// A request is what is known of the request that an error is about.
type request struct {
	// method and endpoint are empty if the request is not known.
	method, endpoint string
	status           int
	// isTheFault is set if the error says no more than that a request failed. Its
	// frames are then those of an HTTP client, and the endpoint tells the bug.
	isTheFault bool
}

// readRequest finds the request in the error's message or, failing that, among its breadcrumbs.
func readRequest(t *stack.Trace, f *fault, placed bool) request {
	r := request{status: t.Status(&f.message)}
	if f.inCode || f.family == scriptNotLoaded || t.FromBrowser() {
		return r
	}
	r.isTheFault = r.status != 0 || f.family == network || f.quotesNetwork || f.isFromAxios() || f.family == notJSON && !placed
	if r.isTheFault || !placed && f.message.MentionsRequest {
		r.endpoint = string(t.NamedRequest(&f.message).AppendEndpoint(nil, t.Route))
	}
	thrownAboutRequest := f.message.MentionsRequest && !f.isNative()
	if failed, found := t.Request(&f.message); found && (r.isTheFault || !placed || thrownAboutRequest) {
		r.method, r.endpoint, r.status = failed.Method, string(failed.AppendEndpoint(nil, t.Route)), cmp.Or(failed.Status, noAnswer)
	}
	return r
}

// routeCounts reports whether the route is the best that is known of an error. That is
// so if it has no frame of the app, and its message could come from anywhere in the app.
func (r *request) routeCounts(f *fault, placed bool) bool {
	saysLittle := r.isTheFault || f.message.Opaque || f.message.React && f.message.Arguments == 0
	return !placed && saysLittle && !r.hasOwnEndpoint()
}

// hasOwnEndpoint is false for GraphQL, where all operations share one endpoint.
func (r *request) hasOwnEndpoint() bool {
	return r.endpoint != "" && !strings.HasSuffix(r.endpoint, "/graphql")
}

func (r *request) String() string {
	text := strings.TrimSpace(r.method + " " + r.endpoint)
	if r.status > noAnswer {
		text += " " + strconv.Itoa(r.status)
	}
	return text
}
