package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Console is the command that prints a sign-in link.
type Console struct {
	URL string `name:"url" env:"CLIENTERRORS_URL" placeholder:"URL" help:"The address at which your browser reaches the service. A path in it replaces --path. Default: that of CLIENTERRORS_LISTEN." validate:"omitempty,http_url" want:"an http or https URL"`
	AddressSettings
	TokenSettings
	DatabaseSettings
}

// Run prints the link and nothing else. It opens the database only where there is no JWT secret.
func (c *Console) Run(ctx context.Context, p *Process) error {
	signIn, err := SignInSettings{TokenSettings: c.TokenSettings}.authConfig(c.DataDirSetting)
	if err != nil {
		return err
	}
	address, err := url.Parse(cmp.Or(c.URL, localURL(c.Listen)))
	if err != nil {
		return err
	}
	endpoint := url.URL{Scheme: address.Scheme, Host: address.Host, Path: cmp.Or(strings.TrimRight(address.Path, "/"), c.path())}
	printLink := func(db *store.Store) error {
		tickets, err := consoleTickets(ctx, p, signIn, db)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(p.Stdout, tickets.Link(endpoint.String()))
		return err
	}
	if len(signIn.Secret) > 0 {
		return printLink(nil)
	}
	return c.withStore(ctx, p.Log, printLink)
}

// consoleTickets keys the console's sign-in by the JWT secret or, without one,
// by a random key that all replicas find in db.
func consoleTickets(ctx context.Context, p *Process, signIn auth.Config, db *store.Store) (console.Tickets, error) {
	if len(signIn.Secret) > 0 {
		return console.NewTickets(signIn.Secret, p.Now), nil
	}
	key, err := db.StateOrSet(ctx, "console_key", rand.Text()+rand.Text())
	return console.NewTickets([]byte(key), p.Now), err
}
