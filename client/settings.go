package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	variablePrefix = "CLIENTERRORS_"
	defaultPath    = "/qqq/v1/assistant/client-errors"
)

type settings struct {
	url                          string
	app, environment, appVersion string
	tags                         map[string]string
	token                        func(context.Context) (string, error)
	fixedToken                   string
	failOpen, sendMessages       bool
	retries, queueSize           int
	timeout                      time.Duration
	scrubbing                    scrub.Options
	beforeSend                   func(*Report) bool
	httpClient                   *http.Client
	logger                       func() *slog.Logger
}

// variables maps each environment variable, without its prefix, to the parser of its option.
var variables = map[string]func(string) (Option, error){
	"URL":           parsed(asIs, WithURL),
	"TOKEN":         parsed(asIs, WithToken),
	"APP":           parsed(asIs, WithApp),
	"ENVIRONMENT":   parsed(asIs, WithEnvironment),
	"APP_VERSION":   parsed(asIs, WithAppVersion),
	"FAIL_OPEN":     parsed(strconv.ParseBool, WithFailOpen),
	"RETRIES":       parsed(strconv.Atoi, WithRetries),
	"TIMEOUT":       parsed(time.ParseDuration, WithTimeout),
	"QUEUE_SIZE":    parsed(strconv.Atoi, WithQueueSize),
	"SEND_MESSAGES": parsed(strconv.ParseBool, WithSendMessages),
	"SCRUB_KEYS": parsed(asIs, func(list string) Option {
		return WithScrubKeys(strings.Split(list, ",")...)
	}),
	"SCRUB_PATTERNS": parsed(scrub.ParsePatterns, func(patterns []*regexp.Regexp) Option { return WithScrubPatterns(patterns...) }),
	"KEEP_TAGS":      parsed(asIs, func(list string) Option { return WithKeepTags(strings.Split(list, ",")...) }),
}

func asIs(text string) (string, error) { return text, nil }

func parsed[T any](parse func(string) (T, error), with func(T) Option) func(string) (Option, error) {
	return func(text string) (Option, error) {
		value, err := parse(text)
		return with(value), err
	}
}

func newSettings(options []Option) (settings, error) {
	s := settings{
		failOpen: true, sendMessages: true, retries: 3, queueSize: 100, timeout: 10 * time.Second,
		beforeSend: func(*Report) bool { return true }, httpClient: http.DefaultClient, logger: slog.Default,
	}
	WithToken("").apply(&s)
	for name, parse := range variables {
		value := strings.TrimSpace(os.Getenv(variablePrefix + name))
		if value == "" || slices.ContainsFunc(options, func(o Option) bool { return o.variable == name }) {
			continue
		}
		option, err := parse(value)
		if err != nil {
			return s, fmt.Errorf("%s%s: %w", variablePrefix, name, err)
		}
		option.apply(&s)
	}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&s)
		}
	}
	var err error
	s.url, err = endpoint(s.url)
	return s, cmp.Or(err, s.check())
}

func endpoint(address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	// Neither the address nor its error is quoted: they could hold a password.
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" {
		return "", errors.New("WithURL or CLIENTERRORS_URL must be the service's http or https URL, with no credentials or query")
	}
	u.Path, u.RawPath = cmp.Or(strings.TrimRight(u.Path, "/"), defaultPath), ""
	return u.String(), nil
}

func (s *settings) check() error {
	switch {
	case strings.ContainsFunc(strings.TrimSpace(s.fixedToken), func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New(`WithToken or CLIENTERRORS_TOKEN must be the token alone: printable ASCII, with no "Bearer " or other space`)
	case s.retries < 0:
		return errors.New("WithRetries or CLIENTERRORS_RETRIES must be 0 or more")
	case s.timeout <= 0:
		return errors.New("WithTimeout or CLIENTERRORS_TIMEOUT must be more than 0")
	case s.queueSize < 1:
		return errors.New("WithQueueSize or CLIENTERRORS_QUEUE_SIZE must be 1 or more")
	case s.token == nil:
		return errors.New("WithTokenFunc was given nil")
	case s.beforeSend == nil:
		return errors.New("WithBeforeSend was given nil")
	case s.httpClient == nil:
		return errors.New("WithHTTPClient was given nil")
	case s.logger() == nil:
		return errors.New("WithLogger was given nil")
	default:
		return nil
	}
}
