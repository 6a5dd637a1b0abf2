package webhook

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	minKeyBytes = 24
	// drainBytes of an answer are read, so that its connection can be used again.
	drainBytes = 64 << 10
)

// errGone is the receiver's request to be sent nothing more.
var errGone = errors.New("the receiver answered 410 Gone")

var httpClient = &http.Client{
	Timeout: attemptTimeout,
	// A followed redirect would turn the POST into a GET, and lose the event.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// endpoint is a receiver that takes JSON over HTTP.
type endpoint struct {
	url *url.URL
	// identity is what address returns.
	identity string
	body     func(message) any
	signer   *standardwebhooks.Webhook // nil if requests are not signed
	// advice says what to do about a status.
	advice map[int]string
}

// newEndpoint returns an endpoint that is known by its URL.
func newEndpoint(address *url.URL, body func(message) any) *endpoint {
	return &endpoint{url: address, identity: address.Redacted(), body: body}
}

func (e *endpoint) address() string { return e.identity }

// webhookFormat is how events are posted to an http or https URL.
type webhookFormat struct {
	signer   *standardwebhooks.Webhook
	textOnly bool
}

func (f webhookFormat) at(address *url.URL) *endpoint {
	e := newEndpoint(address, func(m message) any {
		if f.textOnly {
			return map[string]string{"text": m.line()}
		}
		return payload{m.Type, m.Timestamp, m.line(), m.URL, m.Data}
	})
	e.signer = f.signer
	e.advice = map[int]string{http.StatusBadRequest: "a chat tool may need CLIENTERRORS_WEBHOOK_BODY=text"}
	return e
}

// payload is the body of a webhook.
type payload struct {
	Type      EventType `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Text      string    `json:"text"`
	URL       string    `json:"url,omitempty"`
	Data      any       `json:"data"`
}

func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	encoded, prefixed := strings.CutPrefix(strings.TrimSpace(secret), "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case secret == "":
		return nil, nil
	case !prefixed:
		return nil, errors.New("does not start with whsec_")
	case err != nil:
		return nil, errors.New("is not standard, padded base64 after whsec_")
	case len(key) < minKeyBytes:
		return nil, fmt.Errorf("decodes to %d bytes and needs at least %d", len(key), minKeyBytes)
	}
	return standardwebhooks.NewWebhookRaw(key)
}

func (e *endpoint) send(ctx context.Context, m message) (retryAfter time.Duration, err error) {
	body, err := json.Marshal(e.body(m))
	if err != nil {
		return 0, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return 0, safeCause(err)
	}
	now := time.Now()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "clienterrors")
	req.Header.Set(standardwebhooks.HeaderWebhookID, m.ID)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if e.signer != nil {
		signature, err := e.signer.Sign(m.ID, now, body)
		if err != nil {
			return 0, err
		}
		req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	}
	resp, err := httpClient.Do(req)
	if err != nil {
		return 0, safeCause(err)
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, drainBytes)
	if resp.StatusCode/100 == 2 {
		return 0, nil
	}
	if resp.StatusCode == http.StatusGone {
		return 0, errGone
	}
	err = fmt.Errorf("the receiver answered %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	if advice := e.advice[resp.StatusCode]; advice != "" {
		err = fmt.Errorf("%w; %s", err, advice)
	}
	return waitAskedIn(resp.Header, time.Now()), err
}

// waitAskedIn reads Retry-After, which is a number of seconds or a date. A date is
// measured from the answer's own Date, in case the receiver's clock is not ours.
func waitAskedIn(header http.Header, now time.Time) time.Duration {
	retryAfter := header.Get("Retry-After")
	date, err := http.ParseTime(retryAfter)
	if err != nil {
		seconds, _ := strconv.ParseInt(retryAfter, 10, 32)
		return time.Duration(seconds) * time.Second
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return date.Sub(now)
}
