// Package remote holds the commands that call a running service over HTTP, and what they print.
package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/web"
)

const (
	// callTimeout leaves the service its own deadline, and time to say that it has passed.
	callTimeout = 30 * time.Second
	// maxAnswerBytes is far above the largest page that a command asks for.
	maxAnswerBytes = 32 << 20
)

var (
	errToken = errors.New("CLIENTERRORS_TOKEN was refused")
	// errAway marks the failures that another try may not meet.
	errAway       = errors.New("the service is not available")
	errProxyLimit = problem.New(problem.TooLarge, "A proxy in front of the service found the request too large.",
		"Raise its limit on bodies for this route, such as nginx's client_max_body_size.")
)

// Client calls one service.
type Client struct {
	// Endpoint is the whole URL of the service's path.
	Endpoint string
	Token    string
	// Direct keeps the calls away from the proxy that the environment names.
	Direct bool
}

func (c Client) newRequest(ctx context.Context, method, route string, params url.Values, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.Endpoint+route, body)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = params.Encode()
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	return request, nil
}

var directTransport = &http.Transport{}

// do returns the body of a 200 answer of that media type. If the service has refused
// the request for what it asks, the error is a *problem.Error.
func (c Client) do(request *http.Request, timeout time.Duration, mediaType string) ([]byte, error) {
	// A redirect would lead to a sign-in page as a rule, and turn a change into a GET.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if c.Direct {
		client.Transport = directTransport
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w; check CLIENTERRORS_URL or, on the service's own machine, CLIENTERRORS_LISTEN", errAway, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), mediaType) {
		return nil, c.refusal(response.StatusCode, body)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: its answer broke off: %w", errAway, err)
	}
	return body, nil
}

// refusal words an answer that is not the one asked for.
func (c Client) refusal(status int, body []byte) error {
	var answer struct {
		Code          problem.Code
		Message, Hint string
	}
	_ = json.Unmarshal(body, &answer) // a proxy's page leaves it empty
	message, hint := markdown.OneLine(answer.Message), markdown.OneLine(answer.Hint)
	switch statusText := fmt.Sprint(status, " ", http.StatusText(status)); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%w (%s). %s %s", errToken, statusText, message, hint)
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: it answered %s. %s", errAway, statusText, message)
	case answer.Code != "" && message != web.ErrNoRoute.Message:
		return fmt.Errorf("%w %s", problem.New(answer.Code, message, hint), hint)
	case status == http.StatusRequestEntityTooLarge:
		return errProxyLimit
	default:
		return c.notTheService(status)
	}
}

func (c Client) notTheService(status int) error {
	return fmt.Errorf("%s answered %d and is not the service; check CLIENTERRORS_URL and CLIENTERRORS_PATH", c.Endpoint, status)
}

// call sends a request, and returns its JSON answer both as it came and decoded into target.
func (c Client) call(ctx context.Context, method, route string, params url.Values, body io.Reader, target any) (json.RawMessage, error) {
	request, err := c.newRequest(ctx, method, route, params, body)
	if err != nil {
		return nil, err
	}
	return c.doJSON(request, callTimeout, target)
}

func (c Client) doJSON(request *http.Request, timeout time.Duration, target any) (json.RawMessage, error) {
	answer, err := c.do(request, timeout, "application/json")
	if err == nil && json.Unmarshal(answer, target) != nil {
		err = c.notTheService(http.StatusOK)
	}
	return answer, err
}
