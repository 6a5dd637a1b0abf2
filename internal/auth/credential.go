package auth

import (
	"crypto/sha256"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// sessionPart matches what frameworks add to a session cookie's name for its
// signature (NAME.sig) and for the chunks of a long one (NAME.0, NAMEC1).
var sessionPart = regexp.MustCompile(`^(\.sig|[.C]\d+)$`)

// credential is a bearer token or a cookie's value.
type credential struct {
	value      string
	fromCookie bool
	// cookies are all those of the session, as a Cookie header.
	cookies string
}

// header returns the request header that carries the credential to the app.
func (c credential) header() (name, value string) {
	if c.fromCookie {
		return "Cookie", c.cookies
	}
	return "Authorization", "Bearer " + c.value
}

// sessionKey is a digest of all that the app is sent of a credential.
type sessionKey [sha256.Size]byte

func (c credential) key() sessionKey {
	name, value := c.header()
	return sha256.Sum256([]byte(name + value))
}

// credentialOf passes over other Authorization schemes: a site behind Basic
// authentication still signs its users in by cookie.
func (a *Authenticator) credentialOf(r *http.Request) (cred credential, found bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return credential{value: strings.TrimSpace(token)}, true
	}
	cred.fromCookie = true
	if cookie, err := r.Cookie(a.cfg.Cookie); err == nil {
		cred.value = cookie.Value
	}
	if a.sessions != nil {
		cred.cookies = sessionCookies(r.Cookies(), a.cfg.Cookie)
	}
	return cred, cred.value != "" || cred.cookies != ""
}

// isSessionCookie reports whether name is that of the session cookie, or of one of its parts.
func isSessionCookie(name, session string) bool {
	suffix, ok := strings.CutPrefix(name, session)
	return ok && (suffix == "" || sessionPart.MatchString(suffix))
}

// sessionCookies returns the session's cookies as a Cookie header. They are sorted
// by name, so that a session has one key in whatever order a browser sends them.
func sessionCookies(all []*http.Cookie, session string) string {
	cookies := slices.DeleteFunc(all, func(c *http.Cookie) bool { return c.Value == "" || !isSessionCookie(c.Name, session) })
	slices.SortStableFunc(cookies, func(a, b *http.Cookie) int { return strings.Compare(a.Name, b.Name) })
	pairs := make([]string, len(cookies))
	for i, cookie := range cookies {
		if cookie.Quoted {
			pairs[i] = cookie.Name + `="` + cookie.Value + `"`
		} else {
			pairs[i] = cookie.Name + "=" + cookie.Value
		}
	}
	return strings.Join(pairs, "; ")
}
