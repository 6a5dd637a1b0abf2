// Package auth tells who sent a request, from a signed token or from the app's
// own session.
package auth

import (
	"context"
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
	cookie string
	admins map[string]bool
	tokens *tokens
}

// New checks cfg. Its errors name the setting at fault.
func New(_ context.Context, cfg Config) (*Authenticator, error) {
	cfg, err := cfg.checked()
	if err != nil {
		return nil, err
	}
	a := &Authenticator{cookie: cfg.Cookie, admins: map[string]bool{}, tokens: newTokens(cfg)}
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
	id, err := a.Verify(r.Context(), cred.value)
	id.FromCookie = cred.cookie != nil
	return id, err
}

// Verify checks a signed token that came some other way, such as in a link.
func (a *Authenticator) Verify(ctx context.Context, token string) (Identity, error) {
	id, err := a.tokens.verify(ctx, token)
	id.Admin = err == nil && (id.Admin || a.admins[id.UserID])
	return id, err
}

// credential is a bearer token or, when cookie is set, that cookie's value.
type credential struct {
	value  string
	cookie *http.Cookie
}

// credentialOf passes over other Authorization schemes: a site behind Basic
// authentication still signs its users in by cookie.
func (a *Authenticator) credentialOf(r *http.Request) (credential, bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential{value: strings.TrimSpace(token)}, true
	}
	if cookie, err := r.Cookie(a.cookie); err == nil && cookie.Value != "" {
		return credential{value: cookie.Value, cookie: cookie}, true
	}
	return credential{}, false
}
