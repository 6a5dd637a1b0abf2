package ingest

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/clienterrors/clienterrors/scrub"
)

// The types of breadcrumb.
const (
	NavigationCrumb = "navigation"
	RequestCrumb    = "request"
	ClickCrumb      = "click"
	InputCrumb      = "input"
	CustomCrumb     = "custom"
)

// BreadcrumbTypes lists the types that are stored.
var BreadcrumbTypes = []string{NavigationCrumb, RequestCrumb, ClickCrumb, InputCrumb, CustomCrumb}

const (
	// MaxBreadcrumbs is how many of the newest breadcrumbs are stored.
	MaxBreadcrumbs     = 30
	maxBreadcrumbChars = 200
	// A failed request that is older than failedRequestAge is not taken for an error's cause.
	failedRequestAge  = 10 * time.Second
	maxFailedRequests = 5
)

// Breadcrumb is one thing that happened before an error.
type Breadcrumb struct {
	// At is zero if the time is not known.
	At   time.Time `json:"at"`
	Type string    `json:"type"`
	// Text is "METHOD path status" for a request.
	Text string `json:"text"`
}

// Failed reports whether the breadcrumb is a request that got an error status, or none.
func (crumb Breadcrumb) Failed() bool {
	status, _ := strconv.Atoi(crumb.Text[strings.LastIndexByte(crumb.Text, ' ')+1:])
	return crumb.Type == RequestCrumb && (status < 100 || status >= 400)
}

// Breadcrumbs are the trail that led to an error, oldest first.
type Breadcrumbs []Breadcrumb

// MarshalJSON writes the trail as it is stored.
func (trail Breadcrumbs) MarshalJSON() ([]byte, error) { return trail.AppendJSON(nil), nil }

// AppendJSON appends the trail as a JSON array, in which an unknown time is null.
func (trail Breadcrumbs) AppendJSON(b []byte) []byte {
	b = append(b, '[')
	for i, crumb := range trail {
		if i > 0 {
			b = append(b, ',')
		}
		if crumb.At.IsZero() {
			b = append(b, `{"at":null`...)
		} else {
			b = append(crumb.At.UTC().AppendFormat(append(b, `{"at":"`...), time.RFC3339Nano), '"')
		}
		// The only possible error is for broken UTF-8, which is then replaced.
		b, _ = jsontext.AppendQuote(append(b, `,"type":`...), crumb.Type)
		b, _ = jsontext.AppendQuote(append(b, `,"text":`...), crumb.Text)
		b = append(b, '}')
	}
	return append(b, ']')
}

func (c *Cleaner) cleanBreadcrumbs(sent Breadcrumbs) Breadcrumbs {
	trail := slices.DeleteFunc(slices.Clone(sent), func(crumb Breadcrumb) bool {
		return !slices.Contains(BreadcrumbTypes, crumb.Type) || IsBlank(crumb.Text)
	})
	if len(trail) == 0 {
		return nil
	}
	// Without a time for each, the order in which they were sent is all there is to go by.
	if !slices.ContainsFunc(trail, func(crumb Breadcrumb) bool { return crumb.At.IsZero() }) {
		slices.SortStableFunc(trail, func(a, b Breadcrumb) int { return a.At.Compare(b.At) })
	}
	trail = trail[max(0, len(trail)-MaxBreadcrumbs):]
	for i := range trail {
		trail[i].Text = c.cleanCrumbText(trail[i])
	}
	return trail
}

// cleanCrumbText cuts a long request in its path, so that it keeps its status.
func (c *Cleaner) cleanCrumbText(crumb Breadcrumb) string {
	const maxStatus = len(" 200")
	space := strings.LastIndexByte(crumb.Text, ' ')
	if crumb.Type == RequestCrumb && len(crumb.Text) > maxBreadcrumbChars && len(crumb.Text)-space <= maxStatus {
		if status := crumb.Text[space:]; strings.Trim(status, " 0123456789") == "" {
			return c.clean(scrub.Message, crumb.Text[:space], maxBreadcrumbChars-len(status)) + status
		}
	}
	return c.clean(scrub.Message, crumb.Text, maxBreadcrumbChars)
}

// failedRequests returns the texts of the requests that failed just before an error,
// newest first. A click or an input since then means that the user had moved on.
func (trail Breadcrumbs) failedRequests(occurredAt time.Time) (texts []string) {
	for _, crumb := range slices.Backward(trail) {
		tooOld := !crumb.At.IsZero() && !occurredAt.IsZero() && occurredAt.Sub(crumb.At) > failedRequestAge
		if tooOld || crumb.Type == ClickCrumb || crumb.Type == InputCrumb || len(texts) == maxFailedRequests {
			break
		}
		if crumb.Failed() {
			texts = append(texts, crumb.Text)
		}
	}
	return texts
}
