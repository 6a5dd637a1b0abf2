package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxRetryAfter is the longest Retry-After that is waited for. A longer one ends the call.
const maxRetryAfter = time.Minute

// backoff holds the waits between attempts; the last is repeated.
var backoff = []time.Duration{250 * time.Millisecond, 500 * time.Millisecond, time.Second, 2 * time.Second, 4 * time.Second}

// send posts body until it gets a final answer or the retries are used up.
func (c *Client) send(ctx context.Context, body []byte, retries int) (Result, error) {
	for retry := 0; ; retry++ {
		result, failure := c.attempt(ctx, body)
		switch {
		case failure == nil && result.Limited:
			c.queue.quietFor(result.RetryAfter)
			return result, nil
		case failure == nil:
			c.queue.release()
			return result, nil
		case failure.Status == 0 && ctx.Err() != nil:
			return Result{}, ctx.Err()
		case retry == retries || !errors.Is(failure, ErrRetryable):
			return Result{}, failure
		}
		c.queue.noteFailure()
		wait := backoff[min(retry, len(backoff)-1)]
		if failure.hasRetryAfter {
			wait = failure.RetryAfter
		}
		if deadline, ok := ctx.Deadline(); wait > maxRetryAfter || ok && wait >= time.Until(deadline) {
			return Result{}, failure
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Result{}, ctx.Err()
		}
	}
}

func (c *Client) attempt(ctx context.Context, body []byte) (Result, *Error) {
	ctx, cancel := context.WithTimeout(ctx, c.settings.timeout)
	defer cancel()

	token, err := c.settings.token(ctx)
	if err != nil {
		return Result{}, noAnswer(fmt.Errorf("getting a token: %w", err))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.settings.url, bytes.NewReader(body))
	if err != nil {
		return Result{}, noAnswer(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if token = strings.TrimSpace(token); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Result{}, noAnswer(err)
	}
	defer func() { _ = response.Body.Close() }()
	return interpret(response)
}

// interpret reads an answer, which may be a proxy's page.
func interpret(response *http.Response) (Result, *Error) {
	const longest = 64 << 10
	success := response.StatusCode/100 == 2
	text, err := io.ReadAll(io.LimitReader(response.Body, longest))
	if err != nil && success { // a refusal stands even if its body breaks off
		return Result{}, noAnswer(err)
	}
	var answer struct {
		Accepted  *bool  `json:"accepted"`
		Code      string `json:"code"`
		Message   string `json:"message"`
		Hint      string `json:"hint"`
		RequestID string `json:"requestId"`
	}
	wellFormed := json.Unmarshal(text, &answer) == nil
	retryAfter, hasRetryAfter := parseRetryAfter(response.Header.Get("Retry-After"))
	if success && wellFormed && answer.Accepted != nil {
		if *answer.Accepted {
			return Result{Accepted: true}, nil
		}
		return Result{Limited: true, RetryAfter: retryAfter}, nil
	}
	return Result{}, &Error{
		Status:     response.StatusCode,
		Code:       answer.Code,
		Message:    cmp.Or(answer.Message, "The answer is not the service's; check the URL and any proxy."),
		Hint:       answer.Hint,
		RequestID:  cmp.Or(answer.RequestID, response.Header.Get("X-Request-Id")),
		RetryAfter: retryAfter, hasRetryAfter: hasRetryAfter,
	}
}

// parseRetryAfter reads seconds or a date.
func parseRetryAfter(header string) (wait time.Duration, ok bool) {
	// Out of range, ParseUint returns the largest value, which a Duration can still hold.
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(header)
	return max(0, time.Until(date)), err == nil
}
