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
	id.FromCookie = cred.cookie != nil
	return id, err
}

// identify leaves to the app whatever no trusted key has signed. Its no does
// not settle a token that could not be checked because the keys are away.
func (a *Authenticator) identify(r *http.Request, cred credential) (Identity, error) {
	if cred.value == "" || len(cred.value) > maxCredentialBytes {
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

// credential is a bearer token or, when cookie is set, that cookie's value.
type credential struct {
	value  string
	cookie *http.Cookie
}

// header returns the credential as its sender wrote it.
func (c credential) header() (name, value string) {
	switch {
	case c.cookie == nil:
		return "Authorization", "Bearer " + c.value
	case c.cookie.Quoted:
		return "Cookie", c.cookie.Name + `="` + c.value + `"`
	}
	return "Cookie", c.cookie.Name + "=" + c.value
}

// credentialOf passes over other Authorization schemes: a site behind Basic
// authentication still signs its users in by cookie.
func (a *Authenticator) credentialOf(r *http.Request) (credential, bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential{value: strings.TrimSpace(token)}, true
	}
	if cookie, err := r.Cookie(a.cfg.Cookie); err == nil && cookie.Value != "" {
		return credential{value: cookie.Value, cookie: cookie}, true
	}
	return credential{}, false
}
