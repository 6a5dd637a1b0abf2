package app

import (
	"context"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/signin"
	"github.com/clienterrors/clienterrors/ratelimit"
)

// authConfig checks the settings, and generates a secret in dir if no sign-in
// method is set.
func (s SignInSettings) authConfig(dir DataDirSetting) (auth.Config, error) {
	config := auth.Config{
		Secret: []byte(s.JWTSecret), JWKSURL: s.JWKSURL, Issuer: s.JWTIssuer, Audience: s.JWTAudience, UserClaim: s.JWTUserClaim,
		Cookie: s.Cookie, SessionURL: s.SessionURL, SessionUserField: s.SessionUserField,
		Admins: slices.DeleteFunc(s.admins(), signin.NamesAProviderAccount), AdminClaim: s.JWTAdminClaim, AdminValue: s.JWTAdminValue,
	}
	err := auth.Check(config)
	if err == nil && !config.HasMethod() {
		config.Secret, err = auth.LoadSecret(dir.dataDir())
	}
	return config, err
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
	Admins           []string `env:"CLIENTERRORS_ADMINS" placeholder:"USER" help:"Who may see and manage everything: user ids of the app, and e-mail addresses for the console's OpenID Connect sign-in."`
	JWTAdminClaim    string   `name:"jwt-admin-claim" env:"CLIENTERRORS_JWT_ADMIN_CLAIM" placeholder:"CLAIM" help:"A claim, such as roles, that makes a token's holder an admin if it holds --jwt-admin-value."`
	JWTAdminValue    string   `name:"jwt-admin-value" env:"CLIENTERRORS_JWT_ADMIN_VALUE" placeholder:"VALUE" help:"The value of --jwt-admin-claim that makes an admin."`
	ConsoleOIDCSettings
	URLSetting
}

func (s SignInSettings) admins() []string { return parseList(s.Admins, strings.TrimSpace) }

// ConsoleOIDCSettings name the provider at which the team signs in to the console.
type ConsoleOIDCSettings struct {
	ConsoleOIDCIssuer       string `name:"console-oidc-issuer" env:"CLIENTERRORS_CONSOLE_OIDC_ISSUER" placeholder:"URL" help:"The OpenID Connect provider at which admins sign in to the console." validate:"required_with=ConsoleOIDCClientID ConsoleOIDCClientSecret,omitempty,http_url" want:"the provider's issuer, an http or https URL"`
	ConsoleOIDCClientID     string `name:"console-oidc-client-id" env:"CLIENTERRORS_CONSOLE_OIDC_CLIENT_ID" placeholder:"ID" help:"The console's client id at that provider." validate:"required_with=ConsoleOIDCIssuer" want:"the client id that the provider gave the console"`
	ConsoleOIDCClientSecret string `name:"console-oidc-client-secret" env:"CLIENTERRORS_CONSOLE_OIDC_CLIENT_SECRET" placeholder:"SECRET" help:"That client's secret. A public client has none."`
}

// wireSignIn sets up how callers are recognised, by the API and by the console.
func (s *service) wireSignIn(ctx context.Context, signIn auth.Config) (err error) {
	signIn.Log, signIn.Now, signIn.ClientAddr = s.Log, s.Now, s.settings.clientAddress()
	if signIn.ToolSecret, err = (toolSigner{s.settings.JWTSecret, s.settings.DatabaseSettings}).secret(ctx, s.db); err != nil {
		return err
	}
	if s.auth, err = auth.New(ctx, signIn); err != nil {
		return err
	}
	s.tickets, err = consoleTickets(ctx, s.Process, signIn, s.db)
	return err
}

// exchangesPerMinute is how many console sessions one user may start with a token.
const exchangesPerMinute = 10

// consoleSignIn sets up the ways to get a session of the console.
func (s *service) consoleSignIn() console.SignInConfig {
	config := console.SignInConfig{
		Sessions: &signin.Sessions{
			Tickets: s.tickets, DB: s.db.Pool, Auth: s.auth, Admins: s.settings.admins(),
			Exchanges: ratelimit.NewMemory(exchangesPerMinute, s.Now),
		},
		URL: s.settings.consoleURL(),
	}
	s.addWorkers(config.Sessions.Exchanges.Run)
	if s.settings.ConsoleOIDCIssuer == "" {
		return config
	}
	config.OIDC = &signin.OIDC{
		Issuer: s.settings.ConsoleOIDCIssuer, ClientID: s.settings.ConsoleOIDCClientID, ClientSecret: s.settings.ConsoleOIDCClientSecret,
		Tickets: s.tickets,
	}
	// The check runs in the background, since reports must not wait for the console's provider.
	s.addWorkers(func(context.Context) {
		if err := config.OIDC.Check(); err != nil {
			s.Log.Error("the console's provider cannot be used yet", "cause", err)
		}
	})
	return config
}
