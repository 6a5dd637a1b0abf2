package format

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
)

// sentryBreadcrumb is all that is read of one of an event's breadcrumbs.
type sentryBreadcrumb struct {
	timestamp, kind, category, message string
	method, url, status, to            string
}

func readSentryBreadcrumbs(r *reader) (trail ingest.Breadcrumbs) {
	eachValue(r, func(r *reader) {
		var b sentryBreadcrumb
		b.read(r)
		if kind, text := b.describe(); text != "" {
			trail = appendBreadcrumb(trail, ingest.Breadcrumb{At: sentryTime(b.timestamp), Type: kind, Text: text})
		}
	})
	return trail
}

func (b *sentryBreadcrumb) read(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "timestamp":
			b.timestamp = r.text()
		case "type":
			b.kind = r.text()
		case "category":
			b.category = r.text()
		case "message":
			b.message = r.text()
		case "data":
			b.readData(r)
		}
	}
}

func (b *sentryBreadcrumb) readData(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "method", "http.method":
			b.method = r.text()
		case "url":
			b.url = r.text()
		case "status_code":
			b.status = r.text()
		case "to":
			b.to = r.text()
		}
	}
}

// describe returns the breadcrumb's type and text as our own SDK would record them.
// Console lines, and the SDK's notes of its own events, have no text.
func (b *sentryBreadcrumb) describe() (kind, text string) {
	switch {
	case b.category == "console" || strings.HasPrefix(b.category, "sentry."):
		return "", ""
	case b.category == "ui.click":
		return ingest.ClickCrumb, withoutAttributes(b.message)
	case b.category == "ui.input" || b.category == "ui.keypress":
		return ingest.InputCrumb, withoutAttributes(b.message)
	case strings.HasPrefix(b.category, "ui."):
		return ingest.CustomCrumb, withoutAttributes(b.message)
	case b.category == "navigation" || b.kind == "navigation":
		return ingest.NavigationCrumb, cmp.Or(routeOf(b.to), b.message)
	case b.url != "" && (b.category == "fetch" || b.category == "xhr" || b.kind == "http"):
		return ingest.RequestCrumb, strings.ToUpper(cmp.Or(b.method, "GET")) + " " + pathOf(b.url) + " " + cmp.Or(b.status, "0")
	default:
		return ingest.CustomCrumb, b.message
	}
}

// selectorAttributes matches what Sentry's SDK adds to an element, such as
// [aria-label="Delete Marta"][type="button"]. It does not escape the values, so a
// run of them ends only where the element does.
var selectorAttributes = regexp.MustCompile(`(?s)\[[\w:.-]+=".*?(?:"\]( > |$)|$)`)

func withoutAttributes(selector string) string {
	if !strings.Contains(selector, `="`) {
		return selector
	}
	return selectorAttributes.ReplaceAllString(selector, "$1")
}

// pathOf returns a URL without its origin, query and fragment.
func pathOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") {
		return address
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return "/"
	case parsed.Opaque != "": // such as data: and blob:
		return parsed.Scheme + ":"
	}
	return cmp.Or(parsed.EscapedPath(), "/")
}

// routeOf is pathOf, with the fragment of a hash router.
func routeOf(address string) string {
	if address == "" {
		return ""
	}
	route := pathOf(address)
	if _, fragment, _ := strings.Cut(address, "#"); strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") {
		fragment, _, _ = strings.Cut(fragment, "?")
		route += "#" + fragment
	}
	return route
}
