package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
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

// endpoint is the receiver. Its URL is often its only credential, so no error
// quotes it.
type endpoint struct {
	url string
	// digest stands for the URL in the database.
	digest []byte
	signer *standardwebhooks.Webhook // nil without a secret
	client *http.Client
}

// newEndpoint returns nil when there is no URL.
func newEndpoint(address, secret string) (*endpoint, error) {
	signer, err := newSigner(secret)
	if err != nil {
		return nil, fmt.Errorf(`CLIENTERRORS_WEBHOOK_SECRET %w; make one with: echo "whsec_$(openssl rand -base64 32)"`, err)
	}
	if address == "" {
		return nil, nil
	}
	if u, err := url.Parse(address); err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("CLIENTERRORS_WEBHOOK_URL is not an http:// or https:// URL")
	}
	digest := sha256.Sum256([]byte(address))
	return &endpoint{url: address, digest: digest[:], signer: signer, client: &http.Client{
		Timeout: attemptTimeout,
		// A followed redirect would turn the POST into a GET, and lose the event.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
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

// post makes one attempt. On failure, retryAfter is the wait that the receiver
// asked for, if any.
func (e *endpoint) post(ctx context.Context, id string, body []byte) (retryAfter time.Duration, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	now := time.Now()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "clienterrors")
	req.Header.Set(standardwebhooks.HeaderWebhookID, id)
	req.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if e.signer != nil {
		signature, err := e.signer.Sign(id, now, body)
		if err != nil {
			return 0, err
		}
		req.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	}
	resp, err := e.client.Do(req)
	if err != nil {
		return 0, errors.Unwrap(err) // a *url.Error, which quotes the URL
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
	if resp.StatusCode == http.StatusBadRequest {
		err = fmt.Errorf("%w; a chat tool may need CLIENTERRORS_WEBHOOK_BODY=text", err)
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
