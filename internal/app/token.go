package app

import (
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// Token is the command that signs a token.
type Token struct {
	User  string        `arg:"" help:"The user id."`
	Admin bool          `help:"Give the token admin rights."`
	TTL   time.Duration `name:"ttl" default:"1h" help:"How long it lasts, such as 15m or 720h."`
	TokenSettings
	DataDirSetting
}

// Run prints the token and nothing else.
func (c *Token) Run(p *Process) error {
	config, err := SignInSettings{TokenSettings: c.TokenSettings}.authConfig(c.DataDirSetting)
	if err != nil {
		return err
	}
	token, err := auth.Sign(config, c.User, c.Admin, c.TTL)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, token)
	return err
}
