package app

import (
	"context"
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// authConfig checks the settings, and generates a secret in dir if no sign-in
// method is set.
func (s SignInSettings) authConfig(dir DataDirSetting) (auth.Config, error) {
	config := auth.Config{
		Secret: []byte(s.JWTSecret), JWKSURL: s.JWKSURL, Issuer: s.JWTIssuer, Audience: s.JWTAudience, UserClaim: s.JWTUserClaim,
		Cookie: s.Cookie, SessionURL: s.SessionURL, SessionUserField: s.SessionUserField,
		Admins: parseList(s.Admins, strings.TrimSpace),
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
	Admins           []string `env:"CLIENTERRORS_ADMINS" placeholder:"USER" help:"User ids that may see and manage everything."`
}

// wireSignIn sets up how callers are recognised, by the API and by the console.
func (s *service) wireSignIn(ctx context.Context, signIn auth.Config) (err error) {
	signIn.Log, signIn.Now, signIn.ClientAddr = s.Log, s.Now, s.settings.clientAddress()
	if s.auth, err = auth.New(ctx, signIn); err != nil {
		return err
	}
	s.tickets, err = consoleTickets(ctx, s.Process, signIn, s.db)
	return err
}
