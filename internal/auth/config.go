package auth

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"
)

// MinSecretBytes is the shortest HS256 secret that is accepted.
const MinSecretBytes = 32

// Config names the sign-in methods. At least one of Secret, JWKSURL and
// SessionURL is needed, and they may be combined.
type Config struct {
	// Secret verifies and signs HS256 tokens.
	Secret []byte
	// ToolSecret verifies the tokens of tools, as Secret does too. It is no sign-in method.
	ToolSecret []byte
	// JWKSURL serves the identity provider's public keys.
	JWKSURL string
	// Issuer and Audience, when set, are required of every token.
	Issuer, Audience string
	// UserClaim is the name or dotted path of the user id in a token ("sub").
	UserClaim string
	// Cookie holds the token or the session id ("sessionId").
	Cookie string
	// SessionURL is the app's "who am I" URL, and SessionUserField the dotted
	// path of the user id in its answer ("id").
	SessionURL, SessionUserField string
	// Admins are user ids.
	Admins []string
	// AdminClaim is the name or dotted path of a claim that makes a token's holder
	// an admin if it is AdminValue, or a list that holds AdminValue.
	AdminClaim, AdminValue string

	// ClientAddr names a request's sender, so that one sender's bad sessions
	// do not use up everybody's calls to SessionURL (the peer's address).
	ClientAddr func(*http.Request) string
	Log        *slog.Logger
	Now        func() time.Time
}

// HasMethod reports whether c names any sign-in method.
func (c Config) HasMethod() bool { return len(c.Secret) > 0 || c.JWKSURL != "" || c.SessionURL != "" }

// Check returns what is wrong with the settings that c has, if anything.
func Check(c Config) error {
	_, err := c.checked()
	return err
}

// checked returns c with its defaults, or what is wrong with it.
func (c Config) checked() (Config, error) {
	c.UserClaim = cmp.Or(c.UserClaim, "sub")
	c.Cookie = cmp.Or(c.Cookie, "sessionId")
	c.SessionUserField = cmp.Or(c.SessionUserField, "id")
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.ClientAddr == nil {
		c.ClientAddr = peerAddr
	}
	switch {
	case len(c.Secret) > 0 && len(c.Secret) < MinSecretBytes:
		return c, fmt.Errorf("CLIENTERRORS_JWT_SECRET has %d bytes and needs at least %d: make one with `openssl rand -hex 32`", len(c.Secret), MinSecretBytes)
	case c.JWKSURL != "" && (c.Issuer == "" || c.Audience == ""):
		return c, errors.New("CLIENTERRORS_JWKS_URL requires CLIENTERRORS_JWT_ISSUER and CLIENTERRORS_JWT_AUDIENCE, or the provider's tokens for any other app would sign in")
	case (c.AdminClaim == "") != (c.AdminValue == ""):
		return c, errors.New("CLIENTERRORS_JWT_ADMIN_CLAIM and CLIENTERRORS_JWT_ADMIN_VALUE go together: set both, such as to roles and admin, or neither")
	case (&http.Cookie{Name: c.Cookie}).Valid() != nil:
		return c, errors.New("CLIENTERRORS_COOKIE is not a cookie name")
	}
	return c, errors.Join(checkURL("CLIENTERRORS_JWKS_URL", c.JWKSURL), checkURL("CLIENTERRORS_SESSION_URL", c.SessionURL))
}

func checkURL(setting, value string) error {
	if value == "" {
		return nil
	}
	if u, err := url.Parse(value); err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return fmt.Errorf("%s is not an http:// or https:// URL", setting)
	}
	return nil
}

func peerAddr(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}
