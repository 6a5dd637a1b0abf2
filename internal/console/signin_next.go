package console

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	// nextCookie remembers the page that someone wanted, while they fetch a link from a terminal.
	nextCookie     = "clienterrors_next"
	nextCookieLife = 30 * time.Minute
	// maxNextBytes keeps an address within what a cookie can hold.
	maxNextBytes = 2000
)

// rememberPage returns the page that a request without a sign-in wanted, and
// remembers it in the browser. For a form, that is the page that the form was on.
func (con *Console) rememberPage(c echo.Context) string {
	wanted := c.Request().URL.RequestURI()
	if c.Request().Method != http.MethodGet {
		wanted = c.Request().Referer()
	}
	page := cmp.Or(con.ownPage(wanted), con.home)
	con.remember(c, page)
	return page
}

func (con *Console) remember(c echo.Context, page string) {
	con.setCookie(c, nextCookie, base64.RawURLEncoding.EncodeToString([]byte(page)), nextCookieLife)
}

// nextPage returns the page to open after a sign-in: the one that the parameter
// next names, else the one that the browser remembers, else the first page.
func (con *Console) nextPage(c echo.Context) string {
	var remembered []byte
	if cookie, err := c.Cookie(nextCookie); err == nil {
		remembered, _ = base64.RawURLEncoding.DecodeString(cookie.Value)
	}
	return cmp.Or(con.ownPage(c.QueryParam("next")), con.ownPage(string(remembered)), con.home)
}

// ownPage returns the path and query of address if they are those of a page of
// the console, and otherwise "". A sign-in therefore never leads to another site.
func (con *Console) ownPage(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	// Browsers take a backslash for a slash.
	page := url.URL{Path: path.Clean(strings.ReplaceAll(u.Path, `\`, "/")), RawQuery: u.RawQuery}
	if !strings.HasPrefix(page.Path+"/", con.home+"/") || strings.HasPrefix(page.Path, con.home+SignInRoute) {
		return ""
	}
	if len(page.String()) > maxNextBytes {
		page.RawQuery = ""
	}
	if len(page.String()) > maxNextBytes {
		return ""
	}
	return page.String()
}
