// Package auth tells who sent a request, from a signed token or from the app's
// own session.
package auth

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/scrub"
)

// maxCredentialBytes is far above any real token, and bounds the work on one.
const maxCredentialBytes = 16 << 10

// Identity is a signed-in caller.
type Identity struct {
	UserID string
	// Name is what to call the person: their name, else their user name, else UserID.
	Name string
	// Known holds the person's own names and phone numbers, to be removed from
	// their reports. It is nil when the credential gives none, and is never stored.
	Known *scrub.Known
	// Admin is set for a user in Config.Admins, and for one whose token makes them an admin.
	Admin bool
	// Limit is the one thing that a limited token may do. It is empty for a user or an admin.
	Limit Scope
	// FromCookie says that the credential was a cookie, which a browser sends
	// unasked. It is set beside an error too.
	FromCookie bool
	// Expires is when the token expires. It is zero for a session of the app.
	Expires time.Time
}

// Authenticator is safe for concurrent use.
type Authenticator struct {
	cfg      Config
	tokens   *tokens
	tools    *toolTokens
	sessions *sessions // nil without SessionURL
}

// New checks cfg, and fetches the provider's keys if there is one. Its errors
// name the setting at fault.
func New(ctx context.Context, cfg Config) (*Authenticator, error) {
	cfg, err := cfg.checked()
	if err != nil {
		return nil, err
	}
	if !cfg.HasMethod() {
		return nil, errors.New("no sign-in method: set CLIENTERRORS_JWT_SECRET, CLIENTERRORS_JWKS_URL or CLIENTERRORS_SESSION_URL")
	}
	var keys *jwks
	if cfg.JWKSURL != "" {
		if keys, err = newJWKS(ctx, cfg); err != nil {
			return nil, err
		}
	}
	a := &Authenticator{cfg: cfg, tokens: newTokens(cfg, keys), tools: newToolTokens(cfg)}
	if cfg.SessionURL != "" {
		a.sessions = newSessions(cfg)
	}
	return a, nil
}

// Identify reads the bearer token or, when there is none, the cookie. It fails
// with ErrNoCredentials, ErrInvalid or ErrUnavailable.
//
// If the app rotates its session cookie when it is asked, Identify sets the new
// cookie in response, also when it fails.
func (a *Authenticator) Identify(response http.Header, r *http.Request) (Identity, error) {
	cred, found := a.credentialOf(r)
	if !found {
		return Identity{}, ErrNoCredentials
	}
	id, err := a.identify(response, r, cred)
	id.Admin = err == nil && id.Limit == "" && (id.Admin || slices.Contains(a.cfg.Admins, id.UserID))
	id.FromCookie = cred.fromCookie
	return id, err
}

// identify verifies the credential as a token, and asks the app about one that
// no trusted key has signed.
func (a *Authenticator) identify(response http.Header, r *http.Request, cred credential) (Identity, error) {
	if size := max(len(cred.value), len(cred.cookies)); size == 0 || size > maxCredentialBytes {
		return Identity{}, errNotOurs
	}
	arrived := time.Now() // verify may wait for the provider's keys
	id, tokenErr := a.tokens.verify(cred.value)
	if tokenErr == errNotOurs { //nolint:errorlint // Is would match every refusal
		id, tokenErr = a.tools.verify(cred.value)
	}
	keysUnavailable := errors.Is(tokenErr, ErrUnavailable)
	if a.sessions == nil || tokenErr != errNotOurs && !keysUnavailable { //nolint:errorlint // Is would match every refusal
		return id, tokenErr
	}
	id, setCookies, err := a.sessions.identify(cred, arrived, func() string { return a.cfg.ClientAddr(r) })
	for _, line := range setCookies {
		response.Add("Set-Cookie", line)
		response.Set("Cache-Control", "no-store") // a shared cache would hand the cookie to others
	}
	if err != nil && keysUnavailable {
		// The token may be a good one of the provider's, which the app does not know.
		return id, tokenErr
	}
	return id, err
}
