package ingest

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/noise"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub"
)

// Limiter hands out the tokens of one bucket for each key.
type Limiter interface {
	Allow(key string) (ok bool, retryAfter time.Duration)
	// Refund gives back a token that Allow has handed out.
	Refund(key string)
}

// Config sets up a Pipeline.
type Config struct {
	Scrubber *scrub.Scrubber
	Noise    *noise.Filter
	// PerCaller limits each user or address, and Anonymous all signed-out
	// callers together.
	PerCaller, Anonymous Limiter
	Writer               *Writer
	// IsStored reports whether a report is stored under a user, or under none for "".
	IsStored func(ctx context.Context, reportID uuid.UUID, userID string) bool
	Now      func() time.Time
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
	// Signature is that of the last report that was within the limit.
	Signature int64
}

// Submit validates, limits, scrubs, bounds and writes reports, and returns once
// those within the limit are committed. An invalid report takes no token, and
// one that could not be stored gives its token back. One that is dropped is not scrubbed.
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
		result.Signature = row.row.values.Signature
		if p.storedEarlier(ctx, caller, reports[i].ReportID) {
			result.Stored++
			continue
		}
		p.config.Writer.enqueue(ctx, row)
		queued = append(queued, row)
	}

	for _, row := range queued {
		if failure := row.wait(ctx); failure != nil {
			err = cmp.Or(err, failure)
			p.refund(caller)
		} else {
			result.Stored++
		}
	}
	return result, err
}

// storedEarlier finds a repeat that the store would miss, as it knows a report by its id and its user.
func (p *Pipeline) storedEarlier(ctx context.Context, caller Caller, reportID uuid.UUID) bool {
	return caller.EarlierUserID != nil && reportID != uuid.Nil && p.config.IsStored(ctx, reportID, *caller.EarlierUserID)
}

func (p *Pipeline) allow(caller Caller) (ok bool, retryAfter time.Duration) {
	// One address's flood stops at its own bucket, before it can drain the shared one.
	if ok, retryAfter = p.config.PerCaller.Allow(caller.Key()); !ok || caller.UserID != "" {
		return ok, retryAfter
	}
	return p.config.Anonymous.Allow(allAnonymous)
}

// refund undoes allow, so that a client's retries during an outage do not use up its bucket.
func (p *Pipeline) refund(caller Caller) {
	p.config.PerCaller.Refund(caller.Key())
	if caller.UserID == "" {
		p.config.Anonymous.Refund(allAnonymous)
	}
}

// CleanRelease returns an app, an environment and a version as they are stored in the caller's reports.
func (p *Pipeline) CleanRelease(caller Caller, app, environment, version string) (_, _, _ string) {
	cleaner := p.cleanerFor(caller)
	return cleaner.Release(app, environment, version)
}

func (p *Pipeline) cleanerFor(caller Caller) Cleaner {
	return Cleaner{scrubber: p.config.Scrubber, reporter: caller.Known, trim: true}
}

// clean scrubs and bounds r in place, and returns it as a row.
func (p *Pipeline) clean(caller Caller, r *Report) Row {
	cleaner := p.cleanerFor(caller)
	cleaner.Clean(r)
	correctTimes(r, p.config.Now())
	v := Values{UserID: caller.owner(), Report: *r}
	v.Browser, v.OS = platform(r.UserAgent)
	trace := v.Trace()
	trace.Noise = p.config.Noise.Reason(&trace, noise.Arrival{UserAgent: r.UserAgent, Level: r.Level})
	v.Noise, v.Signature = trace.Noise, stack.Signature(trace)
	return Row{v}
}
