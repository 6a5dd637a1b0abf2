package auth

import (
	"net/http"
	"slices"
	"time"
)

// A rotation is the app's replacement of a session cookie. The app may have ended
// the old cookie, so the user stays signed in only if the browser gets the new one.
type rotation struct {
	// setCookies are the Set-Cookie lines for the browser.
	setCookies []string
	// next is the key of the session once the browser has taken them.
	next sessionKey
}

// rotationIn reads the new cookies of cred's session from the header of the app's answer.
//
// It leaves out the app's other cookies. The app was sent none of them, so it may
// have made new ones, such as a CSRF token, that would replace those in use. It
// also leaves out an answer that only deletes the session cookie, since a report
// that was under way during a sign-in would then undo that sign-in.
func rotationIn(header http.Header, cred credential, name string, now time.Time) rotation {
	if !cred.fromCookie {
		return rotation{}
	}
	var lines []string
	jar, _ := http.ParseCookie(cred.cookies)
	replaced, size := false, 0
	for _, line := range header.Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		if err != nil || !isSessionCookie(cookie.Name, name) {
			continue
		}
		if cookie.Path == "" {
			// The browser would take the directory of our route for the path.
			line += "; Path=/"
		}
		lines, size = append(lines, line), size+len(line)
		jar = slices.DeleteFunc(jar, func(old *http.Cookie) bool { return old.Name == cookie.Name })
		if !deletes(cookie, now) {
			jar, replaced = append(jar, cookie), true
		}
	}
	if !replaced || size > maxSetCookieBytes {
		return rotation{}
	}
	return rotation{lines, credential{fromCookie: true, cookies: sessionCookies(jar, name)}.key()}
}

// maxSetCookieBytes holds the longest credential, with its cookies' attributes.
const maxSetCookieBytes = 2 * maxCredentialBytes

func deletes(cookie *http.Cookie, now time.Time) bool {
	expired := cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(now)
	return cookie.Value == "" || cookie.MaxAge < 0 || expired
}
