// Package format decodes the bodies that the service takes into ingest.Reports:
// its own JSON, Sentry envelopes and the browser's reports.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const nativeHint = `Send one JSON object in UTF-8, such as {"scope":"window.error","message":"what went wrong"}.`

var (
	errNativeEmpty    = problem.New(problem.Validation, "The body is empty.", nativeHint)
	errNativeNoObject = problem.New(problem.Validation, "The body is JSON, but not an object.", nativeHint)
	errNativeSeveral  = problem.New(problem.Validation, "The body holds more than one JSON value.", nativeHint)
)

// Native decodes the service's own report, and keeps no reference to body. A
// field of the wrong type counts as absent, and an unknown one is skipped.
func Native(body []byte, report *ingest.Report) error {
	body = bytes.TrimPrefix(body, byteOrderMark)
	if len(bytes.TrimLeft(body, " \t\r\n")) == 0 {
		return errNativeEmpty
	}
	var isObject bool
	err := parse(body, func(r *reader) {
		isObject = r.kind() == '{'
		for name := range r.members() {
			if field := ingest.FieldNamed(string(name)); field != nil {
				readField(r, field, report)
			} else {
				readUnstored(r, name, report)
			}
		}
	})
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case isSyntax: // the decoder's own message quotes the body
		return problem.New(problem.Validation, fmt.Sprintf("The body is not valid JSON at byte %d.", syntax.ByteOffset), nativeHint)
	case !isObject:
		return errNativeNoObject
	case err != nil:
		return errNativeSeveral
	}
	return nil
}

// readUnstored reads the members that say how to take a report, and are no part of it.
func readUnstored(r *reader, name []byte, report *ingest.Report) {
	switch string(name) {
	case "owner":
		report.Owner = new(r.stringOnly()) // a value that is no mark is nobody's
	case "byCaller":
		report.ByCaller = r.isTrue()
	case "firstCrash":
		report.FirstCrash = r.isTrue()
	}
}

// NativeOwner returns the owner's mark from the start of a report, or "" if it is not there.
func NativeOwner(head []byte) (mark string) {
	walk(bytes.TrimPrefix(head, byteOrderMark), func(r *reader) {
		for name := range r.members() {
			if string(name) == "owner" {
				mark = r.stringOnly()
			}
		}
	})
	return mark
}

func readField(r *reader, field *ingest.Field, report *ingest.Report) {
	switch value := field.Pointer(report).(type) {
	case *string:
		if field.Numeric {
			*value = r.text()
		} else {
			*value = r.stringOnly()
		}
	case *int64:
		if *value = 0; r.kind() == '0' {
			*value = r.integer()
		}
	case *time.Time:
		*value = readTime(r)
	case *uuid.UUID:
		*value = readUUID(r)
	case *ingest.Fingerprint:
		*value = readFingerprint(r)
	case *ingest.Tags:
		for key := range r.members() {
			value.Add(string(key), r.scalar())
		}
	case *ingest.Breadcrumbs:
		for range r.elements() {
			*value = appendBreadcrumb(*value, readBreadcrumb(r))
		}
	}
}

// readUUID reads a UUID with or without dashes, or else returns uuid.Nil.
func readUUID(r *reader) uuid.UUID {
	id, err := uuid.ParseBytes(r.bytes())
	if err != nil {
		return uuid.Nil
	}
	return id
}

// readFingerprint reads one text, or a list of them.
func readFingerprint(r *reader) (parts ingest.Fingerprint) {
	const mostRead = 1000
	if r.kind() == '"' {
		return ingest.Fingerprint{r.text()}
	}
	for i := range r.elements() {
		if i < mostRead {
			parts = append(parts, r.scalar())
		}
	}
	return parts
}

func readBreadcrumb(r *reader) (crumb ingest.Breadcrumb) {
	for name := range r.members() {
		switch string(name) {
		case "at":
			crumb.At = readTime(r)
		case "type":
			if i := slices.Index(ingest.BreadcrumbTypes, string(r.bytes())); i >= 0 {
				crumb.Type = ingest.BreadcrumbTypes[i]
			}
		case "text":
			crumb.Text = r.text()
		}
	}
	return crumb
}

// appendBreadcrumb adds a breadcrumb that can be stored. Of a very long trail it keeps the end.
func appendBreadcrumb(trail ingest.Breadcrumbs, crumb ingest.Breadcrumb) ingest.Breadcrumbs {
	const mostHeld = 500
	if crumb.Type == "" || crumb.Text == "" {
		return trail
	}
	if trail == nil {
		trail = make(ingest.Breadcrumbs, 0, ingest.MaxBreadcrumbs)
	}
	return appendKeepingLast(trail, crumb, mostHeld)
}
