// Package format decodes the bodies that the service takes into ingest.Reports:
// its own JSON, Sentry envelopes and the browser's reports.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const nativeHint = `Send one JSON object in UTF-8, such as {"scope":"window.error","message":"what went wrong"}.`

var (
	errNativeEmpty    = problem.New(problem.Validation, "The body is empty.", nativeHint)
	errNativeNoObject = problem.New(problem.Validation, "The body is JSON, but not an object.", nativeHint)
	errNativeSeveral  = problem.New(problem.Validation, "The body holds more than one JSON value.", nativeHint)
)

// nativeDecoder holds what can be reused from one body to the next. It stands apart
// from reader because it tells where the syntax is wrong, and because this is the hot
// path: with its buffer for unquoting, a report allocates half as much.
type nativeDecoder struct {
	input  bytes.Buffer
	tokens jsontext.Decoder
	// unquoted holds the last string that was read.
	unquoted []byte
}

var nativeDecoders = sync.Pool{New: func() any { return new(nativeDecoder) }}

// Native decodes the service's own report, and keeps no reference to body. A
// field of the wrong type counts as absent, and an unknown one is skipped.
func Native(body []byte, report *ingest.Report) error {
	d := nativeDecoders.Get().(*nativeDecoder)
	defer nativeDecoders.Put(d)
	d.input = *bytes.NewBuffer(bytes.TrimPrefix(body, []byte("\uFEFF")))
	d.tokens.Reset(&d.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

	err := d.readReport(report)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		// The decoder's own message quotes the body.
		return problem.New(problem.Validation, fmt.Sprintf("The body is not valid JSON at byte %d.", syntax.ByteOffset), nativeHint)
	}
	return err
}

func (d *nativeDecoder) readReport(report *ingest.Report) error {
	tokens := &d.tokens
	switch first, err := tokens.ReadToken(); {
	case errors.Is(err, io.EOF):
		return errNativeEmpty
	case err != nil:
		return err
	case first.Kind() != '{':
		return errNativeNoObject
	}
	for {
		name, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		if name.Kind() == '}' {
			break
		}
		if err := d.readField(name.String(), report); err != nil {
			return err
		}
	}
	if _, err := tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return errNativeSeveral
	}
	return nil
}

func (d *nativeDecoder) readField(name string, report *ingest.Report) error {
	value, err := d.tokens.ReadValue()
	text, number := "", math.NaN()
	switch value.Kind() {
	case '"':
		// Its one error is for broken UTF-8, which it has replaced.
		d.unquoted, _ = jsontext.AppendUnquote(d.unquoted[:0], value)
		text = string(d.unquoted)
	case '0':
		number, _ = strconv.ParseFloat(string(value), 64)
	}

	switch name {
	case "conversationId":
		report.ConversationID = wholeNumber(number)
	case "messageId":
		report.MessageID = wholeNumber(number)
	case "turnId":
		report.TurnID = wholeNumber(number)
	case "occurredAt":
		if report.OccurredAt = isoTime(text); !math.IsNaN(number) {
			report.OccurredAt = epochMilliTime(number)
		}
	case "reportId":
		report.ReportID = text
	default:
		if field := ingest.TextFieldNamed(name); field != nil {
			*field.In(report) = text
		}
	}
	return err
}

// wholeNumber returns n, or 0 if it is not an exact integer.
func wholeNumber(n float64) int64 {
	if n != math.Trunc(n) || math.Abs(n) > 1<<53 {
		return 0
	}
	return int64(n)
}
