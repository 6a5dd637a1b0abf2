// Package app holds the settings, the wiring, and what each command does.
package app

import (
	"net/http"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/web"
)

// The settings come in groups, so that each command takes those that it uses.
// kong reads the env, default, help and group tags; check reads validate and want.

// DataDirSetting says where the service keeps files.
type DataDirSetting struct {
	DataDir string `env:"CLIENTERRORS_DATA_DIR" placeholder:"DIR" help:"Where the built-in database and the generated secret are kept. Default: ${dataDir}."`
}

// DatabaseSettings say which PostgreSQL to use.
type DatabaseSettings struct {
	DatabaseURL string `name:"database-url" env:"CLIENTERRORS_DATABASE_URL" placeholder:"URL" help:"PostgreSQL 14 or later. Unset: the built-in one."`
	DataDirSetting
}

// PathSetting says what all public routes begin with.
type PathSetting struct {
	Path string `env:"CLIENTERRORS_PATH" default:"/qqq/v1/assistant/client-errors" help:"The path that all public routes are at or under." validate:"path" want:"a path such as /client-errors, of letters, digits and - . _ ~"`
}

func (s PathSetting) path() string { return strings.TrimSuffix(s.Path, "/") }

// AddressSettings say where the public routes are.
type AddressSettings struct {
	Listen string `env:"CLIENTERRORS_LISTEN" default:"127.0.0.1:8080" help:"Address of the public routes." validate:"address" want:"HOST:PORT, such as 127.0.0.1:8080 or :8080"`
	PathSetting
}

// OpsSetting says where health and metrics are.
type OpsSetting struct {
	OpsListen string `env:"CLIENTERRORS_OPS_LISTEN" default:"127.0.0.1:8081" help:"Address of /health, /metrics, /livez, /readyz and /debug/pprof. Keep it private." validate:"address" want:"HOST:PORT, such as 127.0.0.1:8081 or :8081"`
}

// ScrubSetting adds to the scrubber's rules.
type ScrubSetting struct {
	ScrubKeys     []string    `env:"CLIENTERRORS_SCRUB_KEYS" placeholder:"KEY" help:"More key names whose values are secret."`
	ScrubPatterns patternList `env:"CLIENTERRORS_SCRUB_PATTERNS" placeholder:"REGEXP" help:"Regular expressions whose matches are secret, one to a line."`
	KeepTags      []string    `env:"CLIENTERRORS_KEEP_TAGS" placeholder:"TAG" help:"Tags whose numbers and UUIDs are not scrubbed."`
}

// Settings are those of serve.
type Settings struct {
	AddressSettings  `group:"Addresses"`
	OpsSetting       `group:"Addresses"`
	AllowedOrigins   []string `group:"Addresses" env:"CLIENTERRORS_ALLOWED_ORIGINS" placeholder:"ORIGIN" help:"Origins that may call from another site." validate:"dive,origin" want:"origins such as https://app.example.com, with no path or wildcard"`
	TrustedProxies   []string `group:"Addresses" env:"CLIENTERRORS_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed." validate:"dive,network" want:"CIDRs or addresses, such as 10.0.0.0/8"`
	SourceURLSetting `group:"Addresses"`

	DatabaseSettings `group:"Storage"`
	RetentionSetting `group:"Storage"`
	SweepEvery       time.Duration `group:"Storage" env:"CLIENTERRORS_SWEEP_EVERY" default:"1h" help:"How often to delete old reports; 0 leaves it to cron." validate:"min=0" want:"a duration such as 1h, or 0"`
	ScrubSetting     `group:"Storage"`

	SignInSettings `group:"Sign-in"`
	AllowAnonymous bool `group:"Sign-in" env:"CLIENTERRORS_ALLOW_ANONYMOUS" help:"Take reports from signed-out pages."`

	PerUserPerMinute   int    `group:"Rate limit" env:"CLIENTERRORS_PER_USER_PER_MINUTE" default:"30" help:"Each user's burst of reports, refilled evenly over a minute." validate:"min=1" want:"1 or more"`
	AnonymousPerMinute int    `group:"Rate limit" env:"CLIENTERRORS_ANONYMOUS_PER_MINUTE" default:"300" help:"Reports a minute from all signed-out callers together." validate:"min=1" want:"1 or more"`
	RedisURL           string `group:"Rate limit" name:"redis-url" env:"CLIENTERRORS_REDIS_URL" placeholder:"URL" help:"Redis or Valkey, so that replicas share each bucket."`

	WarnPerHour              int      `group:"Alerts" env:"CLIENTERRORS_WARN_PER_HOUR" default:"20" help:"Health is DEGRADED from this many reports in the last hour." validate:"min=1,max=1000000000" want:"a number from 1 to 1000000000"`
	IgnoreMessages           []string `group:"Alerts" env:"CLIENTERRORS_IGNORE_MESSAGES" placeholder:"TEXT" help:"An error whose name and message hold one of these is noise. * stands for any text."`
	IgnoreScripts            []string `group:"Alerts" env:"CLIENTERRORS_IGNORE_SCRIPTS" placeholder:"TEXT" help:"An error thrown by a script whose URL holds one of these is noise. * stands for any text."`
	AlertEnvironmentsSetting `group:"Alerts"`
	WebhookSettings          `group:"Alerts"`
}

// AlertEnvironmentsSetting says whose reports are worth an alert.
type AlertEnvironmentsSetting struct {
	AlertEnvironments []string `env:"CLIENTERRORS_ALERT_ENVIRONMENTS" placeholder:"NAME" help:"The environments that count for health and webhooks. A report with none always counts. Default: all."`
}

// alertEnvironments returns the environments that count for alerts, or nil for all.
func (s AlertEnvironmentsSetting) alertEnvironments() []string {
	return parseList(s.AlertEnvironments, strings.TrimSpace)
}

func (s *Settings) clientAddress() func(*http.Request) string {
	return web.ClientAddress(parseList(s.TrustedProxies, parseNetwork))
}
