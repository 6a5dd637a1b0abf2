package app

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/remote"
)

// ownTokenName is who the history names for a change that was made with a command's own token.
const ownTokenName = "terminal"

// ownTokenLife covers the upload of a large build.
const ownTokenLife = time.Hour

// RemoteSettings are those of the commands that call a running service.
type RemoteSettings struct {
	URL   string `name:"url" env:"CLIENTERRORS_URL" placeholder:"URL" help:"The service's address. A path in it replaces --path. Default: the service on this machine, at --listen."`
	Token string `env:"CLIENTERRORS_TOKEN" placeholder:"TOKEN" help:"A token from: clienterrors token NAME --read, --triage or --upload. The service's own machine needs none."`
	AddressSettings
	// With these, a command on the service's own machine signs its own token.
	JWTSecret string `name:"jwt-secret" env:"CLIENTERRORS_JWT_SECRET" hidden:""`
	DatabaseSettings
}

// client returns a client of the service. Without TOKEN, it signs a token that has no more than that limit.
func (s RemoteSettings) client(ctx context.Context, p *Process, limit auth.Scope) (client remote.Client, err error) {
	client = remote.Client{Endpoint: localURL(s.Listen) + s.path(), Token: strings.TrimSpace(s.Token), Direct: true}
	if given := strings.TrimSpace(s.URL); given != "" {
		address, err := url.Parse(given)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return client, errors.New("CLIENTERRORS_URL must be the service's address, such as https://app.example.com")
		}
		client.Endpoint, client.Direct = URLSetting{given}.endpoint(s.path()), isLoopback(address.Hostname())
	}
	if client.Token != "" {
		return client, nil
	}
	// A token that nobody asked for must not leave this machine: the URL may be another service's.
	signer := toolSigner{s.JWTSecret, s.DatabaseSettings}
	if !client.Direct || !signer.hasSecret() {
		return client, errors.New("CLIENTERRORS_TOKEN must be a token from `clienterrors token NAME --" + strings.TrimPrefix(string(limit), "clienterrors:") + "`.\n" +
			"On the service's own machine it needs none: run this with the user and the settings of serve, and with an empty CLIENTERRORS_URL")
	}
	// The service is running, so its database needs no migration and must get none.
	client.Token, err = signer.sign(ctx, p, s.withConnection, ownTokenName, limit, ownTokenLife)
	return client, err
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
