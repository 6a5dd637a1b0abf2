package format

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const reportingHint = `Send what a browser sends: [{"type":…,"url":…,"body":{…}}], or {"csp-report":{…}}.`

var (
	errReportingSyntax = problem.New(problem.Validation, "The body is not valid JSON.", reportingHint)
	errReportingShape  = problem.New(problem.Validation, "The body is JSON, but not a browser's report or a list of them.", reportingHint)
	errTooManyReports  = problem.New(problem.TooLarge, fmt.Sprintf("The batch holds more than %d reports.", MaxBatch),
		"Split it into smaller batches.")
)

// ReportingSkips are the keys of Skipped for a browser's reports.
var ReportingSkips = []string{
	"coep", "coop", "csp-hash", "deprecation", "document-policy-violation", "integrity-violation", "intervention",
	"network-error", "permissions-policy-violation", skipEmpty, skipExtension, skipOther,
}

// Reporting decodes the browser's own reports, received at now: a batch of the
// Reporting API, one such report alone (as Safari sends it), or the body sent to
// a policy's report-uri. Crashes and policy violations become reports.
func Reporting(body []byte, now time.Time) (Batch, error) {
	var batch Batch
	var count, typed int
	add := func(r *reader) {
		if count++; count > MaxBatch {
			return
		}
		var report browserReport
		if report.read(r, now); report.kind != "" {
			typed++
		}
		report.addTo(&batch)
	}
	valid := walk(bytes.TrimPrefix(body, byteOrderMark), func(r *reader) {
		if r.kind() != '[' {
			add(r)
			return
		}
		for range r.elements() {
			add(r)
		}
	})
	switch {
	case !valid:
		return Batch{}, errReportingSyntax
	case count > MaxBatch:
		return Batch{}, errTooManyReports
	case count > 0 && typed == 0:
		return Batch{}, errReportingShape
	default:
		return batch, nil
	}
}

// ReportingHasNoReport reports whether body is valid, and has nothing that would be stored.
func ReportingHasNoReport(body []byte) bool {
	batch, err := Reporting(body, time.Now())
	return err == nil && len(batch.Reports) == 0
}

// browserReport is all that is read of a report. A script's sample, the policy
// (which holds nonces) and the referrer are stepped over.
type browserReport struct {
	// fields holds what the report gives as it is stored.
	fields ingest.Report

	kind, url string
	violation violation
	// reason is why the page crashed.
	reason string
}

func (b *browserReport) read(r *reader, now time.Time) {
	for name := range r.members() {
		switch string(name) {
		case "csp-report":
			b.kind = "csp-violation"
			b.readBody(r)
		case "type":
			b.kind = r.text()
		case "body":
			b.readBody(r)
		case "url":
			b.url = r.text()
		case "user_agent":
			b.fields.UserAgent = r.text()
		case "age":
			if ms, ok := r.number(); ok && ms >= 0 && ms < float64(now.UnixMilli()) {
				b.fields.OccurredAt = now.Add(-time.Duration(ms) * time.Millisecond)
			}
		}
	}
}

// readBody takes the members of either type, as the type may follow the body.
func (b *browserReport) readBody(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "reason":
			b.reason = r.text()
		case "stack":
			b.fields.Stack = r.text()
		case "crash_report_api":
			readTags(r, &b.fields)
			b.fields.Tags = nil // the page may keep anything there, for any collector
		default:
			b.violation.readMember(r, name)
		}
	}
}

func (b *browserReport) addTo(batch *Batch) {
	report := b.fields
	report.Scope = b.kind
	report.Route = cmp.Or(report.Route, b.violation.document, b.url)
	switch {
	case b.kind == "crash":
		report.ErrorName = "PageCrash"
		report.Message = cmp.Or(crashMessages[b.reason], "The page crashed")
	case b.kind != "csp-violation":
		batch.skip(b.kind, ReportingSkips)
		return
	case b.violation.byExtension():
		batch.skip(skipExtension, ReportingSkips)
		return
	case b.violation.directive() == "":
		batch.skip(skipEmpty, ReportingSkips)
		return
	default:
		report.ErrorName = "CSPViolation"
		report.Message, report.Stack = b.violation.describe()
	}
	batch.Reports = append(batch.Reports, report)
}

var crashMessages = map[string]string{
	"oom":          "The page ran out of memory (oom)",
	"unresponsive": "The page was killed for being unresponsive",
}
