package auth

import (
	"net/http"
	"regexp"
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

// header returns the credential as its sender wrote it.
func (c credential) header() (name, value string) {
	if c.fromCookie {
		return "Cookie", c.cookies
	}
	return "Authorization", "Bearer " + c.value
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
		cred.cookies = sessionCookies(r, a.cfg.Cookie)
	}
	return cred, cred.value != "" || cred.cookies != ""
}

func sessionCookies(r *http.Request, name string) string {
	var pairs []string
	for _, cookie := range r.Cookies() {
		suffix, ours := strings.CutPrefix(cookie.Name, name)
		switch {
		case !ours || cookie.Value == "" || suffix != "" && !sessionPart.MatchString(suffix):
		case cookie.Quoted:
			pairs = append(pairs, cookie.Name+`="`+cookie.Value+`"`)
		default:
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	return strings.Join(pairs, "; ")
}
