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
	c := &Client{settings: s, http: *s.httpClient, scrubber: scrub.New(scrub.Options{Keys: s.scrubKeys})}
	// A redirect would turn the POST into a GET, most often of a sign-in page.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.queue = newQueue(s.queueSize, c.deliver)
	return c, nil
}

// Result is what became of a report. It is empty when the report was not
// delivered: the hook dropped it, or the service was out of reach with fail-open on.
type Result struct {
	// Accepted means that the report is stored.
	Accepted bool
	// Limited means that it was over the user's limit, and dropped. RetryAfter is
	// then how long the service asked for quiet.
	Limited    bool
	RetryAfter time.Duration
}

// Report sends a report, with retries, and waits for the outcome.
//
// A refusal by the service is an [*Error]. So is a service out of reach, if
// fail-open is off; by default that is a logged warning and an empty Result.
// When ctx ends first, the error is the context's.
func (c *Client) Report(ctx context.Context, report Report) (Result, error) {
	ctx = context.WithValue(ctx, ownWork{}, true)
	body, err := c.encode(report)
	if body == nil {
		return Result{}, err
	}
	result, err := c.send(ctx, body)
	if result.Limited {
		c.queue.quietFor(result.RetryAfter)
	}
	if c.settings.failOpen && errors.Is(err, ErrConnection) {
		c.warn(ctx, err)
		return Result{}, nil
	}
	return result, err
}

// Enqueue hands a report to a background sender, and returns at once. It drops
// the report, and returns false, when the queue is full, the service has asked
// for quiet, or the client is closed.
func (c *Client) Enqueue(report Report) bool {
	report.stamp()
	return c.queue.add(&report)
}

// Dropped counts the reports given to Enqueue or an integration that were not stored.
func (c *Client) Dropped() int64 { return c.queue.dropped.Load() }

// Flush waits until the reports enqueued before the call are settled, or ctx ends.
func (c *Client) Flush(ctx context.Context) error { return c.queue.flush(ctx) }

// Close stops taking background reports and flushes. When ctx ends first, what
// is left is abandoned. [Client.Report] still works afterwards.
func (c *Client) Close(ctx context.Context) error { return c.queue.close(ctx) }

// deliver sends a report from the queue, where a failure has no caller to go to.
func (c *Client) deliver(ctx context.Context, report *Report) (stored bool) {
	defer suppress()
	result, err := c.Report(ctx, *report)
	if err != nil && ctx.Err() == nil {
		c.warn(ctx, err)
	}
	return result.Accepted
}

// ownWork marks the contexts of this package's work, so that what is logged
// with one is not reported in turn.
type ownWork struct{}

func (c *Client) warn(ctx context.Context, err error) {
	c.settings.logger().WarnContext(context.WithValue(ctx, ownWork{}, true), "clienterrors: a report was not delivered", "error", err)
}

// suppress, when deferred, ends a panic in the app's code that this package has called.
func suppress() { _ = recover() }
