package client

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"regexp"
	"time"
)

// Option is one setting for [New]. It wins over the variable named in its comment.
type Option struct {
	variable string
	apply    func(*settings)
}

// WithURL sets the address that reports are posted to, and is required. With no
// path, the service's default path is added. CLIENTERRORS_URL.
func WithURL(url string) Option {
	return Option{"URL", func(s *settings) { s.url = url }}
}

// WithToken sets the bearer token that names the reporting user. CLIENTERRORS_TOKEN.
func WithToken(token string) Option {
	return Option{"TOKEN", func(s *settings) {
		s.fixedToken, s.token = token, func(context.Context) (string, error) { return token, nil }
	}}
}

// WithTokenFunc sets a function that is called for the token before each attempt, so
// that it can be refreshed. Its failure counts as a connection error. CLIENTERRORS_TOKEN.
func WithTokenFunc(get func(context.Context) (string, error)) Option {
	return Option{"TOKEN", func(s *settings) { s.fixedToken, s.token = "", get }}
}

// WithAppVersion sets the version of reports that name none. CLIENTERRORS_APP_VERSION.
func WithAppVersion(version string) Option {
	return Option{"APP_VERSION", func(s *settings) { s.appVersion = version }}
}

// WithApp says which of the team's apps reports come from, unless they name one. CLIENTERRORS_APP.
func WithApp(app string) Option {
	return Option{"APP", func(s *settings) { s.app = app }}
}

// WithEnvironment sets the environment of reports that name none, such as "production". CLIENTERRORS_ENVIRONMENT.
func WithEnvironment(environment string) Option {
	return Option{"ENVIRONMENT", func(s *settings) { s.environment = environment }}
}

// WithTags sets tags for every report. A report's own tag wins over one with the same key.
func WithTags(tags map[string]string) Option {
	return Option{apply: func(s *settings) { s.tags = maps.Clone(tags) }}
}

// WithFailOpen says whether a service out of reach is a warning and an empty
// Result, which is the default, or an error. CLIENTERRORS_FAIL_OPEN.
func WithFailOpen(on bool) Option {
	return Option{"FAIL_OPEN", func(s *settings) { s.failOpen = on }}
}

// WithRetries sets the number of attempts after the first; 3 by default. CLIENTERRORS_RETRIES.
func WithRetries(count int) Option {
	return Option{"RETRIES", func(s *settings) { s.retries = count }}
}

// WithTimeout limits each attempt; 10 s by default. CLIENTERRORS_TIMEOUT.
func WithTimeout(timeout time.Duration) Option {
	return Option{"TIMEOUT", func(s *settings) { s.timeout = timeout }}
}

// WithQueueSize sets how many background reports may wait; 100 by
// default. CLIENTERRORS_QUEUE_SIZE.
func WithQueueSize(size int) Option {
	return Option{"QUEUE_SIZE", func(s *settings) { s.queueSize = size }}
}

// WithScrubKeys names more keys whose values are secret. CLIENTERRORS_SCRUB_KEYS,
// separated by commas.
func WithScrubKeys(keys ...string) Option {
	return Option{"SCRUB_KEYS", func(s *settings) { s.scrubbing.Keys = append(s.scrubbing.Keys, keys...) }}
}

// WithScrubPatterns adds regular expressions whose matches are secret. CLIENTERRORS_SCRUB_PATTERNS, one to a line.
func WithScrubPatterns(patterns ...*regexp.Regexp) Option {
	return Option{"SCRUB_PATTERNS", func(s *settings) { s.scrubbing.Patterns = append(s.scrubbing.Patterns, patterns...) }}
}

// WithKeepTags names tags whose numbers and UUIDs are sent even within a sentence or under
// a personal key. The service stores them if it lists the tag too. CLIENTERRORS_KEEP_TAGS, separated by commas.
func WithKeepTags(keys ...string) Option {
	return Option{"KEEP_TAGS", func(s *settings) { s.scrubbing.KeepTags = append(s.scrubbing.KeepTags, keys...) }}
}

// WithSendMessages with false sends no message text: the error's name takes its
// place, and stacks keep their frames alone. CLIENTERRORS_SEND_MESSAGES.
func WithSendMessages(on bool) Option {
	return Option{"SEND_MESSAGES", func(s *settings) { s.sendMessages = on }}
}

// WithBeforeSend sets a hook that sees each report before it is scrubbed. It may
// change it, or return false to drop it. It may be called concurrently.
func WithBeforeSend(hook func(*Report) bool) Option {
	return Option{apply: func(s *settings) { s.beforeSend = hook }}
}

// WithHTTPClient replaces [http.DefaultClient]. Redirects are never followed.
func WithHTTPClient(client *http.Client) Option {
	return Option{apply: func(s *settings) { s.httpClient = client }}
}

// WithLogger sends warnings to logger, not to [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return Option{apply: func(s *settings) { s.logger = func() *slog.Logger { return logger } }}
}
