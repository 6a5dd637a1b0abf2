package ingest

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub"
)

// Limiter hands out the tokens of one bucket for each key.
type Limiter interface {
	Allow(key string) (ok bool, retryAfter time.Duration)
}

// Config sets up a Pipeline.
type Config struct {
	Scrubber *scrub.Scrubber
	// PerCaller limits each user or address, and Anonymous all signed-out
	// callers together.
	PerCaller, Anonymous Limiter
	Writer               *Writer
	Now                  func() time.Time
}

// Pipeline is what every way in calls.
type Pipeline struct{ config Config }

// NewPipeline returns a Pipeline that is safe for concurrent use.
func NewPipeline(config Config) *Pipeline {
	return &Pipeline{config}
}

// Result says what became of the reports given to Submit.
type Result struct {
	// Stored reports are committed; Limited ones were over the limit.
	Stored, Limited int
	// RetryAfter is the wait for the next token, if any report was limited.
	RetryAfter time.Duration
}

// Submit validates, limits, scrubs, bounds and writes reports, and returns once
// those within the limit are committed. An invalid report takes no token, and
// one that is dropped is not scrubbed.
func (p *Pipeline) Submit(ctx context.Context, caller Caller, reports ...Report) (result Result, err error) {
	for i := range reports {
		if err := validate(&reports[i]); err != nil {
			return result, err
		}
	}

	queued := make([]*pending, 0, 1)
	for i := range reports {
		if ok, retryAfter := p.allow(caller); !ok {
			result.Limited, result.RetryAfter = len(reports)-i, retryAfter
			break
		}
		row := &pending{row: p.clean(caller, &reports[i])}
		p.config.Writer.enqueue(ctx, row)
		queued = append(queued, row)
	}

	for _, row := range queued {
		if failure := row.wait(ctx); failure != nil {
			err = cmp.Or(err, failure)
		} else {
			result.Stored++
		}
	}
	return result, err
}

func (p *Pipeline) allow(caller Caller) (ok bool, retryAfter time.Duration) {
	// One address's flood stops at its own bucket, before it can drain the shared one.
	if ok, retryAfter = p.config.PerCaller.Allow(caller.bucket()); !ok || caller.UserID != "" {
		return ok, retryAfter
	}
	return p.config.Anonymous.Allow(allAnonymous)
}

// clean scrubs and bounds r in place, and returns it as a row.
func (p *Pipeline) clean(caller Caller, r *Report) Row {
	for i := range TextFields {
		text := TextFields[i].In(r)
		*text = TextFields[i].Clean(p.config.Scrubber, *text)
	}
	// A text that is all control characters for as far as it is read comes out empty.
	r.Scope, r.Message = cmp.Or(r.Scope, "\uFFFD"), cmp.Or(r.Message, "\uFFFD")
	v := Values{
		UserID: caller.UserID,
		Scope:  r.Scope, Message: r.Message, ErrorName: r.ErrorName,
		Stack: r.Stack, ComponentStack: r.ComponentStack,
		RequestID: r.RequestID, Route: r.Route,
		PartType: r.PartType, RenderType: r.RenderType, AppVersion: r.AppVersion,
		ConversationID: int32(r.ConversationID), MessageID: int32(r.MessageID), TurnID: int32(r.TurnID),
		OccurredAt: p.plausible(r.OccurredAt),
		Signature: stack.Signature(stack.Trace{
			Scope: r.Scope, ErrorName: r.ErrorName, Message: r.Message,
			Stack: r.Stack, ComponentStack: r.ComponentStack, AppVersion: r.AppVersion,
		}),
	}
	v.Browser, v.OS = platform(r.UserAgent)
	if id, err := uuid.Parse(r.ReportID); err == nil {
		v.ReportID = id
	}
	return Row{v}
}

// plausible turns a future time into now, and one before 1970 into none.
func (p *Pipeline) plausible(t time.Time) time.Time {
	if t.Unix() < 0 {
		return time.Time{}
	}
	if now := p.config.Now(); t.After(now) {
		return now
	}
	return t
}
