// Package auth tells who sent a request, from a signed token or from the app's
// own session.
package auth

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

// maxCredentialBytes is far above any real token, and bounds the work on one.
const maxCredentialBytes = 16 << 10

// Identity is a signed-in caller.
type Identity struct {
	UserID string
	Admin  bool
	// FromCookie says that the credential was a cookie, which a browser sends
	// unasked. It is set beside an error too.
	FromCookie bool
}

// Authenticator is safe for concurrent use.
type Authenticator struct {
	cfg      Config
	admins   map[string]bool
	tokens   *tokens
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
	a := &Authenticator{cfg: cfg, admins: map[string]bool{}, tokens: newTokens(cfg, keys)}
	if cfg.SessionURL != "" {
		a.sessions = newSessions(cfg)
	}
	for _, id := range cfg.Admins {
		a.admins[strings.TrimSpace(id)] = true
	}
	return a, nil
}

// Identify reads the bearer token or, when there is none, the cookie. It fails
// with ErrNoCredentials, ErrInvalid or ErrUnavailable.
func (a *Authenticator) Identify(r *http.Request) (Identity, error) {
	cred, found := a.credentialOf(r)
	if !found {
		return Identity{}, ErrNoCredentials
	}
	id, err := a.identify(r, cred)
	id.Admin = err == nil && (id.Admin || a.admins[id.UserID])
	id.FromCookie = cred.fromCookie
	return id, err
}

// identify leaves to the app whatever no trusted key has signed. Its no does
// not settle a token that could not be checked because the keys are away.
func (a *Authenticator) identify(r *http.Request, cred credential) (Identity, error) {
	if size := max(len(cred.value), len(cred.cookies)); size == 0 || size > maxCredentialBytes {
		return Identity{}, errNotOurs
	}
	id, tokenErr := a.tokens.verify(cred.value)
	if a.sessions == nil || tokenErr != errNotOurs && !errors.Is(tokenErr, ErrUnavailable) { //nolint:errorlint // Is would match every refusal
		return id, tokenErr
	}
	id, err := a.sessions.identify(cred, func() string { return a.cfg.ClientAddr(r) })
	if err != nil && errors.Is(tokenErr, ErrUnavailable) {
		return id, tokenErr
	}
	return id, err
}
