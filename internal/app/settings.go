// Package app holds the settings, the wiring, and what each command does.
package app

import "time"

// The settings come in groups, so that each command takes those that it uses.
// kong reads the env, default and help tags; check reads validate and want.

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

// AddressSettings say where the public routes are.
type AddressSettings struct {
	Listen string `env:"CLIENTERRORS_LISTEN" default:"127.0.0.1:8080" help:"Address of the public routes." validate:"address" want:"HOST:PORT, such as 127.0.0.1:8080 or :8080"`
	PathSetting
}

// OpsSetting says where health and metrics are.
type OpsSetting struct {
	OpsListen string `env:"CLIENTERRORS_OPS_LISTEN" default:"127.0.0.1:8081" help:"Address of /health, /metrics, /livez and /readyz." validate:"address" want:"HOST:PORT, such as 127.0.0.1:8081 or :8081"`
}

// SignInSettings say how callers are recognised.
type SignInSettings struct {
	JWTSecret        string   `name:"jwt-secret" env:"CLIENTERRORS_JWT_SECRET" placeholder:"SECRET" help:"Key of HS256 tokens. Generated if no sign-in method is set." validate:"omitempty,secret" want:"at least 32 bytes, such as the output of: openssl rand -hex 32"`
	JWKSURL          string   `name:"jwks-url" env:"CLIENTERRORS_JWKS_URL" placeholder:"URL" help:"The identity provider's public keys." validate:"omitempty,http_url" want:"an http or https URL"`
	JWTIssuer        string   `name:"jwt-issuer" env:"CLIENTERRORS_JWT_ISSUER" placeholder:"ISS" help:"The iss that a token must have." validate:"required_with=JWKSURL" want:"a value, since CLIENTERRORS_JWKS_URL is set"`
	JWTAudience      string   `name:"jwt-audience" env:"CLIENTERRORS_JWT_AUDIENCE" placeholder:"AUD" help:"The aud that a token must have." validate:"required_with=JWKSURL" want:"a value, since CLIENTERRORS_JWKS_URL is set"`
	JWTUserClaim     string   `name:"jwt-user-claim" env:"CLIENTERRORS_JWT_USER_CLAIM" default:"sub" help:"The claim that names the user."`
	Cookie           string   `env:"CLIENTERRORS_COOKIE" default:"sessionId" help:"The cookie that holds the token or the session id." validate:"cookie" want:"a cookie's name alone"`
	SessionURL       string   `name:"session-url" env:"CLIENTERRORS_SESSION_URL" placeholder:"URL" help:"The app's who-am-I URL, for opaque sessions." validate:"omitempty,http_url" want:"an http or https URL"`
	SessionUserField string   `env:"CLIENTERRORS_SESSION_USER_FIELD" default:"id" help:"The field of its answer that names the user (a dotted path)."`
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
	AddressSettings
	OpsSetting
	DatabaseSettings
	SignInSettings

	AllowedOrigins []string `env:"CLIENTERRORS_ALLOWED_ORIGINS" placeholder:"ORIGIN" help:"Origins that may call from another site." validate:"dive,origin" want:"origins such as https://app.example.com, with no path or wildcard"`
	AllowAnonymous bool     `env:"CLIENTERRORS_ALLOW_ANONYMOUS" help:"Take reports from signed-out pages."`
	TrustedProxies []string `env:"CLIENTERRORS_TRUSTED_PROXIES" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed." validate:"dive,network" want:"CIDRs or addresses, such as 10.0.0.0/8"`

	PerUserPerMinute   int    `env:"CLIENTERRORS_PER_USER_PER_MINUTE" default:"30" help:"Each user's burst of reports, refilled evenly over a minute." validate:"min=1" want:"1 or more"`
	AnonymousPerMinute int    `env:"CLIENTERRORS_ANONYMOUS_PER_MINUTE" default:"300" help:"The same, for all signed-out callers together." validate:"min=1" want:"1 or more"`
	RedisURL           string `name:"redis-url" env:"CLIENTERRORS_REDIS_URL" placeholder:"URL" help:"Redis or Valkey, so that replicas share each bucket."`

	WarnPerHour int `env:"CLIENTERRORS_WARN_PER_HOUR" default:"20" help:"Health is DEGRADED from this many reports in the last hour." validate:"min=1,max=1000000000" want:"a number from 1 to 1000000000"`
	RetentionSetting
	SweepEvery time.Duration `env:"CLIENTERRORS_SWEEP_EVERY" default:"1h" help:"How often to delete old reports; 0 leaves it to cron." validate:"min=0" want:"a duration such as 1h, or 0"`
	ScrubSetting

	WebhookURL    string `name:"webhook-url" env:"CLIENTERRORS_WEBHOOK_URL" placeholder:"URL" help:"Where to announce new groups, regressions and changes of health."`
	WebhookSecret string `env:"CLIENTERRORS_WEBHOOK_SECRET" placeholder:"SECRET" help:"The key that signs them: whsec_ and base64."`
}
