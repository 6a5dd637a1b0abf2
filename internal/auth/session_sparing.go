package auth

import (
	"net/http"
)

// Every visit to the app counts a session, and visits far outnumber reports. So the calls
// to the session URL that are made for them are rationed, per second and in a burst.
const spareCalls, spareCallsBurst = 20, 50

// MustAskApp reports whether Identify would call the session URL about r.
func (a *Authenticator) MustAskApp(r *http.Request) bool {
	if a.sessions == nil {
		return false
	}
	cred, found := a.credentialOf(r)
	if !found || len(cred.value) > maxCredentialBytes {
		return false
	}
	if got, _ := a.sessions.answers.GetIfPresent(cred.key()); a.cfg.Now().Before(got.until) {
		return false
	}
	_, err := a.tokens.verify(cred.value)
	return err == errNotOurs //nolint:errorlint // Is would match every refusal
}

// TakeSpareCall reports whether the session URL may be called for a request that can do
// without its answer. Half of every allowance is kept for those that cannot.
func (a *Authenticator) TakeSpareCall(r *http.Request) bool {
	s := a.sessions
	return s.running.Load() < maxProviderCalls/2 && s.budget.halfLeft(a.cfg.ClientAddr(r)) && s.spare.AllowN(s.now(), 1)
}
