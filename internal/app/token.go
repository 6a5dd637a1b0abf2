package app

import (
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// Token is the command that signs a token.
type Token struct {
	User   string        `arg:"" help:"The user id."`
	Admin  bool          `xor:"rights" help:"Give the token admin rights."`
	Upload bool          `xor:"rights" help:"Let the token upload source maps, and do nothing else. For CI."`
	TTL    time.Duration `name:"ttl" default:"1h" help:"How long it lasts, such as 15m or 720h."`
	TokenSettings
	DataDirSetting
}

// Run prints the token and nothing else.
func (c *Token) Run(p *Process) error {
	config, err := SignInSettings{TokenSettings: c.TokenSettings}.authConfig(c.DataDirSetting)
	if err != nil {
		return err
	}
	var token string
	if c.Upload {
		token, err = auth.SignUpload(config, c.User, c.TTL)
	} else {
		token, err = auth.Sign(config, c.User, c.Admin, c.TTL)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, token)
	return err
}
