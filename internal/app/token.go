package app

import (
	"errors"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// Token is the command that signs a token.
type Token struct {
	User  string        `arg:"" help:"The user id."`
	Admin bool          `help:"Make it an admin's."`
	TTL   time.Duration `name:"ttl" default:"1h" help:"How long it lasts."`
	SignInSettings
	DataDirSetting
}

// Run prints the token and nothing else.
func (c *Token) Run(p *Process) error {
	config, err := c.authConfig(c.DataDirSetting)
	if err != nil {
		return err
	}
	if config.Secret == nil {
		return errors.New("tokens come from the app's own sign-in here; to sign them too, set CLIENTERRORS_JWT_SECRET for this command and for serve")
	}
	token, err := auth.Sign(config, c.User, c.Admin, c.TTL)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, token)
	return err
}
