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
	"github.com/clienterrors/clienterrors/internal/signin"
	"github.com/clienterrors/clienterrors/internal/store"
)

// URLSetting says where people reach the service.
type URLSetting struct {
	URL string `name:"url" env:"CLIENTERRORS_URL" placeholder:"URL" help:"The address at which browsers reach the service, for links to the console. A path in it replaces --path." validate:"omitempty,http_url" want:"an http or https URL"`
}

// endpoint returns the whole URL of the service's path, or "" if URL is not set.
func (s URLSetting) endpoint(path string) string {
	address, err := url.Parse(s.URL)
	if err != nil || s.URL == "" {
		return ""
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: cmp.Or(strings.TrimRight(address.Path, "/"), path)}).String()
}

// consoleURL returns the whole URL of the console, or "" if URL is not set.
func (s *Settings) consoleURL() string {
	if s.URL == "" {
		return ""
	}
	return s.endpoint(s.path()) + console.Route
}

// Console is the command that prints a sign-in link.
type Console struct {
	URLSetting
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
	endpoint := cmp.Or(c.endpoint(c.path()), localURL(c.Listen)+c.path())
	printLink := func(db *store.Store) error {
		tickets, err := consoleTickets(ctx, p, signIn, db)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(p.Stdout, console.Link(endpoint, tickets))
		return err
	}
	if len(signIn.Secret) > 0 {
		return printLink(nil)
	}
	return c.withStore(ctx, p.Log, printLink)
}

// consoleTickets keys the console's sign-in by the JWT secret or, without one,
// by a random key that all replicas find in db.
func consoleTickets(ctx context.Context, p *Process, signIn auth.Config, db *store.Store) (signin.Tickets, error) {
	if len(signIn.Secret) > 0 {
		return signin.NewTickets(signIn.Secret, p.Now), nil
	}
	key, err := db.StateOrSet(ctx, "console_key", rand.Text()+rand.Text())
	if err != nil {
		return signin.Tickets{}, fmt.Errorf("reading the console's key: %w", err)
	}
	return signin.NewTickets([]byte(key), p.Now), nil
}
