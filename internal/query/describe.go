package query

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// This file words the parts of a report that the console and the Markdown both show.

// Title returns a report's error name and message, as one text.
func Title(r store.Report) string {
	if r.ErrorName == "" {
		return r.Message
	}
	return r.ErrorName + ": " + r.Message
}

// CallSite returns a frame's function and place, by their names in the source if a map gives them.
func CallSite(f stack.Frame) (function, place string) {
	function, place, line, column := f.Function, cmp.Or(stack.Path(f.File), f.File), f.Line, f.Column
	if o := f.Original; o != nil {
		function, place, line, column = cmp.Or(o.Function, function), o.File, o.Line, o.Column
	}
	if line != 0 {
		place += ":" + strconv.Itoa(line)
	}
	if line != 0 && column != 0 {
		place += ":" + strconv.Itoa(column)
	}
	return cmp.Or(function, "(anonymous)"), place
}

// TrailStep is a breadcrumb, with its distance from the crash.
type TrailStep struct {
	ingest.Breadcrumb
	// Before says how long before the crash it was, such as "-2.5 s". It is empty if that is not known.
	Before string
	// Failed marks a request that got an error status, or no answer.
	Failed bool
}

// Trail returns the steps that led to a report's crash, oldest first.
func Trail(r store.Report) []TrailStep {
	// The breadcrumbs go by the browser's clock, as OccurredAt does and CreateDate does not.
	crash := cmp.Or(r.OccurredAt, r.CreateDate)
	for _, crumb := range r.Breadcrumbs {
		if crumb.At.After(crash) {
			crash = crumb.At
		}
	}
	steps := make([]TrailStep, len(r.Breadcrumbs))
	for i, crumb := range r.Breadcrumbs {
		steps[i] = TrailStep{Breadcrumb: crumb, Failed: crumb.Failed()}
		if !crumb.At.IsZero() {
			steps[i].Before = timeBefore(crash.Sub(crumb.At))
		}
	}
	return steps
}

func timeBefore(d time.Duration) string {
	if d < time.Millisecond {
		return "0 ms"
	}
	return "-" + roughDuration(d)
}

func roughDuration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", d.Seconds()), ".0") + " s"
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	default:
		return fmt.Sprintf("%.0f h", d.Hours())
	}
}
