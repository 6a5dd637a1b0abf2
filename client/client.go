// Package client sends error reports to a clienterrors service.
//
// [Client.Report] waits for the answer. [Client.Enqueue], and the integrations
// [Client.Recover] and [Client.SlogHandler], report in the background and never
// block or fail. Every report is scrubbed before it leaves the process.
package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/clienterrors/clienterrors/scrub"
)

// Client reports to one service. It is safe for concurrent use.
type Client struct {
	settings settings
	http     http.Client
	scrubber *scrub.Scrubber
	queue    *queue
}

// New returns a Client set up by options, and by the CLIENTERRORS_ variables for
// whatever they leave out. It fails on a wrong setting, and does not connect.
func New(options ...Option) (*Client, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, fmt.Errorf("clienterrors: %w", err)
	}
	c := &Client{settings: s, http: *s.httpClient, scrubber: newScrubber(s.scrubbing)}
	// A redirect would turn the POST into a GET, most often of a sign-in page.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.queue = newQueue(s.queueSize, c.deliver)
	return c, nil
}

// Result is what became of a report. It is empty when the hook dropped the report, and
// when the service was out of reach with fail-open on and the report waits in the queue.
type Result struct {
	// Accepted means that the report is stored.
	Accepted bool
	// Limited means that it was over the user's limit, and dropped. RetryAfter is
	// then how long the service asked for quiet.
	Limited    bool
	RetryAfter time.Duration
	// Dropped means that the service was out of reach and the queue could not take the report.
	Dropped bool
}

// Report sends a report, with retries, and waits for the outcome or for ctx to end.
//
// A refusal by the service is an [*Error], and when ctx ends first, the error is the
// context's. A service out of reach, which includes a gateway's 502, 503 or 504 page,
// is an [*Error] only if fail-open is off. By default it is a logged warning.
//
// With fail-open on, a report that the service has not answered goes on in the background.
func (c *Client) Report(ctx context.Context, report Report) (Result, error) {
	ctx = context.WithValue(ctx, ownWork{}, true)
	body, err := c.encode(report.snapshot())
	if body == nil {
		return Result{}, err
	}
	result, err := c.send(ctx, body, c.settings.retries)
	if err == nil || !c.settings.failOpen {
		return result, err
	}
	failure, isFailure := errors.AsType[*Error](err)
	switch {
	case !isFailure: // The context has ended.
		c.queue.addFailed(&queuedReport{body: body})
	case failure.isOutage():
		c.warn(ctx, err)
		return Result{Dropped: !c.queue.addFailed(&queuedReport{body: body, retryAfter: failure.RetryAfter})}, nil
	}
	return result, err
}

// Enqueue hands a report to a background sender, and returns at once. During an outage
// the report is kept and tried again for an hour, at the pace that the user's limit allows.
// Enqueue drops it, and returns false, when the queue is full, the client is closed, or
// the user is over their limit with no outage to explain it.
func (c *Client) Enqueue(report Report) bool { return c.queue.add(report) }

// Dropped counts the reports that were left to the background and were not stored.
func (c *Client) Dropped() int64 { return c.queue.dropped.Load() }

// Flush tries every report that is in the queue, and waits until that is done or ctx
// ends. Reports that fail because of an outage stay in the queue.
func (c *Client) Flush(ctx context.Context) error { return c.queue.flush(ctx) }

// Close stops taking background reports and flushes. What fails then, or is left when
// ctx ends, is dropped. [Client.Report] still works afterwards.
func (c *Client) Close(ctx context.Context) error { return c.queue.close(ctx) }

// deliver sends a report from the queue, where a failure has no caller to go to.
func (c *Client) deliver(ctx context.Context, queued *queuedReport) (result outcome) {
	result = lost // This stands if the app's hook or token function panics.
	defer suppress()
	ctx = context.WithValue(ctx, ownWork{}, true)

	// A report that was held gets one attempt a turn, and no further warning.
	isFirstTurn, retries := queued.body == nil, 0
	var answer Result
	var err error
	if isFirstTurn {
		queued.body, err = c.encode(queued.report)
		queued.report, retries = Report{}, c.settings.retries
	}
	if queued.body != nil {
		answer, err = c.send(ctx, queued.body, retries)
	}
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(failure, ErrRetryable) {
		result, queued.retryAfter = postponed, failure.RetryAfter
	} else if answer.Accepted {
		result = stored
	} else if answer.Limited {
		result = limited
	}
	if err != nil && ctx.Err() == nil && (isFirstTurn || result == lost) {
		c.warn(ctx, err)
	}
	return result
}

// ownWork marks the contexts that this package passes on. SlogHandler does not report a
// record that is logged with such a context, since that could go round for ever.
type ownWork struct{}

func (c *Client) warn(ctx context.Context, err error) {
	c.settings.logger().WarnContext(context.WithValue(ctx, ownWork{}, true), "clienterrors: a report was not delivered", "error", err)
}

// suppress, when deferred, ends a panic in the app's code that this package has called.
func suppress() { _ = recover() }
