package app

import (
	"cmp"
	"fmt"
	"net"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/signin"
)

// greet prints where the service is and how to try it. Credentials are shown
// to a terminal alone, since anything else is likely to be a log.
func (c *Serve) greet(p *Process, signIn auth.Config, tickets signin.Tickets, public, ops string) {
	endpoint, database := localURL(public)+c.path(), "CLIENTERRORS_DATABASE_URL"
	if c.DatabaseURL == "" {
		database = "built in, under " + c.dataDir()
	}
	token := "$(clienterrors token demo)"
	if len(signIn.Secret) == 0 {
		token = "$TOKEN"
	} else if signed, err := auth.Sign(signIn, "demo", false, time.Hour); p.Terminal && err == nil {
		token = signed
	}
	inBrowser := cmp.Or(c.endpoint(c.path()), endpoint)
	link := inBrowser + console.Route + "  (for a sign-in link: clienterrors console)"
	if p.Terminal {
		link = console.Link(inBrowser, tickets)
	}
	fmt.Fprintf(p.Stdout, `clienterrors %s is serving.

  reports   %s
  health    %s/health
  metrics   %[3]s/metrics
  database  %s
  console   %[6]s

Send a report:

  curl %[2]s \
    -H "Authorization: Bearer %[5]s" \
    -d '{"scope":"try","message":"No account for ada@example.com"}'

Upload a build's source maps, from a shell with the same settings:

  clienterrors sourcemaps upload dist

`, p.Version, endpoint, localURL(ops), database, token, link)
}

// localURL returns the URL by which this machine reaches a listen address.
func localURL(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
