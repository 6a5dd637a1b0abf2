// Package app holds the settings, the wiring, and what each command does.
package app

import (
	"strings"
	"time"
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

// TokenSettings say whether there is a secret, and what a token must hold.
// auth.Check checks them.
type TokenSettings struct {
	JWTSecret    string `name:"jwt-secret" env:"CLIENTERRORS_JWT_SECRET" placeholder:"SECRET" help:"Key of HS256 tokens, at least 32 bytes. Generated if no sign-in method is set."`
	JWKSURL      string `name:"jwks-url" env:"CLIENTERRORS_JWKS_URL" placeholder:"URL" help:"The identity provider's public keys. Needs --jwt-issuer and --jwt-audience."`
	JWTIssuer    string `name:"jwt-issuer" env:"CLIENTERRORS_JWT_ISSUER" placeholder:"ISS" help:"The iss that a token must have."`
	JWTAudience  string `name:"jwt-audience" env:"CLIENTERRORS_JWT_AUDIENCE" placeholder:"AUD" help:"The aud that a token must have or, if it has none, its client_id."`
	JWTUserClaim string `name:"jwt-user-claim" env:"CLIENTERRORS_JWT_USER_CLAIM" default:"sub" help:"The claim that names the user."`
	SessionURL   string `name:"session-url" env:"CLIENTERRORS_SESSION_URL" placeholder:"URL" help:"The app's who-am-I URL, for opaque sessions."`
}

// SignInSettings say how callers are recognised.
type SignInSettings struct {
	TokenSettings
	SessionUserField string   `env:"CLIENTERRORS_SESSION_USER_FIELD" default:"id" help:"The field of the session URL's answer that names the user (a dotted path)."`
	Cookie           string   `env:"CLIENTERRORS_COOKIE" default:"sessionId" help:"The cookie that holds the token or the session id."`
	Admins           []string `env:"CLIENTERRORS_ADMINS" placeholder:"USER" help:"User ids that may see and manage everything."`
}

// ScrubSetting adds to the scrubber's rules.
type ScrubSetting struct {
	ScrubKeys []string `env:"CLIENTERRORS_SCRUB_KEYS" placeholder:"KEY" help:"More key names whose values are secret."`
}

// RetentionSetting says how long reports are kept.
type RetentionSetting struct {
	RetentionDays int `env:"CLIENTERRORS_RETENTION_DAYS" default:"30" help:"Days for which a report is kept." validate:"min=1,max=36500" want:"a number of days from 1 to 36500"`
}

// Settings are those of serve.
type Settings struct {
	AddressSettings `group:"Addresses"`
	OpsSetting      `group:"Addresses"`
	AllowedOrigins  []string `group:"Addresses" env:"CLIENTERRORS_ALLOWED_ORIGINS" placeholder:"ORIGIN" help:"Origins that may call from another site." validate:"dive,origin" want:"origins such as https://app.example.com, with no path or wildcard"`
	TrustedProxies  []string `group:"Addresses" env:"CLIENTERRORS_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed." validate:"dive,network" want:"CIDRs or addresses, such as 10.0.0.0/8"`

	DatabaseSettings `group:"Storage"`
	RetentionSetting `group:"Storage"`
	SweepEvery       time.Duration `group:"Storage" env:"CLIENTERRORS_SWEEP_EVERY" default:"1h" help:"How often to delete old reports; 0 leaves it to cron." validate:"min=0" want:"a duration such as 1h, or 0"`
	ScrubSetting     `group:"Storage"`

	SignInSettings `group:"Sign-in"`
	AllowAnonymous bool `group:"Sign-in" env:"CLIENTERRORS_ALLOW_ANONYMOUS" help:"Take reports from signed-out pages."`

	PerUserPerMinute   int    `group:"Rate limit" env:"CLIENTERRORS_PER_USER_PER_MINUTE" default:"30" help:"Each user's burst of reports, refilled evenly over a minute." validate:"min=1" want:"1 or more"`
	AnonymousPerMinute int    `group:"Rate limit" env:"CLIENTERRORS_ANONYMOUS_PER_MINUTE" default:"300" help:"Reports a minute from all signed-out callers together." validate:"min=1" want:"1 or more"`
	RedisURL           string `group:"Rate limit" name:"redis-url" env:"CLIENTERRORS_REDIS_URL" placeholder:"URL" help:"Redis or Valkey, so that replicas share each bucket."`

	WarnPerHour   int    `group:"Alerts" env:"CLIENTERRORS_WARN_PER_HOUR" default:"20" help:"Health is DEGRADED from this many reports in the last hour." validate:"min=1,max=1000000000" want:"a number from 1 to 1000000000"`
	WebhookURL    string `group:"Alerts" name:"webhook-url" env:"CLIENTERRORS_WEBHOOK_URL" placeholder:"URL" help:"Where to announce new groups, regressions and changes of health."`
	WebhookSecret string `group:"Alerts" env:"CLIENTERRORS_WEBHOOK_SECRET" placeholder:"SECRET" help:"The key that signs webhook events: whsec_ and base64."`
	WebhookBody   string `group:"Alerts" env:"CLIENTERRORS_WEBHOOK_BODY" default:"event" help:"What is posted: the whole event, or its text alone, for a chat tool that refuses other fields." validate:"oneof=event text" want:"event or text"`
}
