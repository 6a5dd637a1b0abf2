package format

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

const envelopeHint = "Send a Sentry envelope: a line of JSON headers, then for each item a line of JSON headers and its payload."

var (
	errEnvelopeHeader = problem.New(problem.Validation, "The envelope's first line is not a JSON object.", envelopeHint)
	errItemHeader     = problem.New(problem.Validation, "An item's header is not a JSON object with a type.", envelopeHint)
	errItemLength     = problem.New(problem.Validation, "An item's length does not match its payload.",
		"Give the length in bytes, or leave it out for a payload of one line.")
	errEvent         = problem.New(problem.Validation, "An event is not a JSON object.", envelopeHint)
	errTooManyEvents = problem.New(problem.TooLarge, fmt.Sprintf("The envelope holds more than %d events.", MaxBatch),
		"Send each event in an envelope of its own.")
)

// SentrySkips are the keys of Skipped for an envelope.
var SentrySkips = []string{
	"attachment", "check_in", "client_report", "feedback", "log", "profile", "profile_chunk", "replay_event",
	"replay_recording", "span", "trace_metric", "transaction", "user_report", skipEmpty, skipOther,
}

// Envelope is a decoded Sentry envelope.
type Envelope struct {
	Batch
	// ID is the event's id, or uuid.Nil if there is none.
	ID uuid.UUID
	// Sessions has an update for each of the first MaxBatch items about sessions.
	Sessions []sessions.Update
}

// Sentry decodes an envelope. Its error and message events become reports.
func Sentry(body []byte) (Envelope, error) {
	var envelope Envelope
	header, rest := cutLine(bytes.TrimPrefix(body, byteOrderMark))
	if !walkObject(header, envelope.readHeader) {
		return Envelope{}, errEnvelopeHeader
	}
	for {
		if rest = bytes.TrimLeft(rest, " \t\r\n"); len(rest) == 0 {
			return envelope, nil
		}
		kind, payload, after, err := cutItem(rest)
		if err == nil {
			err = envelope.add(kind, payload)
		}
		if err != nil {
			return Envelope{}, err
		}
		rest = after
	}
}

// SentryHasNoEvent reports whether head starts an envelope that has items, and no
// event as far as head goes. SDKs put an event before its attachments.
func SentryHasNoEvent(head []byte) bool {
	_, rest := cutLine(head)
	for first := true; ; first = false {
		var kind string
		if kind, _, rest, _ = cutItem(bytes.TrimLeft(rest, " \t\r\n")); kind == "" || kind == "event" {
			return kind == "" && !first
		}
	}
}

func (e *Envelope) readHeader(r *reader) {
	for name := range r.members() {
		if string(name) == "event_id" {
			e.ID = readUUID(r)
		}
	}
}

func (e *Envelope) add(kind string, payload []byte) error {
	if read := sessionReaders[kind]; read != nil && len(e.Sessions) < MaxBatch {
		var update sessions.Update
		if walkObject(payload, func(r *reader) { update = read(r) }) {
			e.Sessions = append(e.Sessions, update)
			return nil
		}
	}
	if kind != "event" {
		e.skip(kind, SentrySkips)
		return nil
	}
	var event sentryEvent
	if !walkObject(payload, event.read) {
		return errEvent
	}
	report := event.report()
	switch {
	case report.Message == "":
		e.skip(skipEmpty, SentrySkips)
		return nil
	case len(e.Reports) == MaxBatch:
		return errTooManyEvents
	case len(e.Reports) == 0:
		// The envelope's id can name one event only: any more would be taken for its retries.
		report.ReportID = cmp.Or(report.ReportID, e.ID)
		e.ID = report.ReportID
	}
	e.Reports = append(e.Reports, report)
	return nil
}

// cutItem splits the first item off data. Its kind is known even if its length is wrong.
func cutItem(data []byte) (kind string, payload, rest []byte, err error) {
	var length float64
	var sized bool
	header, rest := cutLine(data)
	valid := walk(header, func(r *reader) {
		for name := range r.members() {
			switch string(name) {
			case "type":
				kind = r.text()
			case "length":
				length, sized = r.number()
			}
		}
	})
	if !valid || kind == "" {
		return "", nil, nil, errItemHeader
	}
	if !sized {
		payload, rest = cutLine(rest)
		return kind, payload, rest, nil
	}
	end := wholeNumber(length)
	if float64(end) != length || end < 0 || end > int64(len(rest)) {
		return kind, nil, nil, errItemLength
	}
	payload, rest = rest[:end], rest[end:]
	if len(rest) > 0 && rest[0] != '\n' && rest[0] != '\r' {
		return kind, nil, nil, errItemLength
	}
	return kind, payload, rest, nil
}

func cutLine(data []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(data, []byte{'\n'})
	return line, rest
}
