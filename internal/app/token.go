package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Token is the command that signs a token.
type Token struct {
	User   string        `arg:"" name:"name" help:"The user's id, or a name for the tool that will hold the token."`
	Admin  bool          `xor:"rights" help:"Give the token admin rights."`
	Read   bool          `xor:"rights" help:"Let the token read groups, reports and releases, and do nothing else."`
	Triage bool          `xor:"rights" help:"As --read, and let it set statuses, notes and assignees, and merge."`
	Upload bool          `xor:"rights" help:"Let the token upload source maps, and do nothing else. For CI."`
	TTL    time.Duration `name:"ttl" default:"1h" help:"How long it lasts, such as 15m or 720h."`
	TokenSettings
	DatabaseSettings
}

// Run prints the token and nothing else.
func (c *Token) Run(ctx context.Context, p *Process) error {
	token, err := c.sign(ctx, p)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(p.Stdout, token)
	return err
}

func (c *Token) sign(ctx context.Context, p *Process) (string, error) {
	if limit := c.limit(); limit != "" {
		return toolSigner{c.JWTSecret, c.DatabaseSettings}.sign(ctx, p, c.withStore, c.User, limit, c.TTL)
	}
	config, err := SignInSettings{TokenSettings: c.TokenSettings}.authConfig(c.DataDirSetting)
	if err != nil {
		return "", err
	}
	return auth.Sign(config, c.User, c.Admin, c.TTL)
}

func (c *Token) limit() auth.Scope {
	switch {
	case c.Read:
		return auth.ReadScope
	case c.Triage:
		return auth.TriageScope
	case c.Upload:
		return auth.UploadScope
	}
	return ""
}

// toolSigner holds the settings that say which secret signs the tokens of tools.
// The sign-in method is not among them, so a change of method ends no such token.
type toolSigner struct {
	jwtSecret string
	DatabaseSettings
}

// secret returns JWT_SECRET or, without it, a random secret that is kept with the data: in
// the data directory beside a built-in database, and otherwise in db, which all replicas share.
func (s toolSigner) secret(ctx context.Context, db *store.Store) ([]byte, error) {
	switch {
	case s.secretIsInDatabase():
		secret, err := db.StateOrSet(ctx, "tool_secret", rand.Text()+rand.Text())
		if err != nil {
			return nil, fmt.Errorf("reading the secret of tools' tokens: %w", err)
		}
		return []byte(secret), nil
	case s.jwtSecret != "":
		return []byte(s.jwtSecret), auth.Check(auth.Config{Secret: []byte(s.jwtSecret)})
	}
	return auth.LoadSecret(s.dataDir())
}

func (s toolSigner) secretIsInDatabase() bool { return s.jwtSecret == "" && s.DatabaseURL != "" }

// hasSecret reports whether the settings lead to a secret that need not be generated here.
func (s toolSigner) hasSecret() bool {
	_, err := os.Stat(filepath.Join(s.dataDir(), auth.SecretFile))
	return s.jwtSecret != "" || s.DatabaseURL != "" || err == nil
}

// sign returns a tool's token. It calls open only if the secret is in the database.
func (s toolSigner) sign(ctx context.Context, p *Process, open opener, name string, limit auth.Scope, ttl time.Duration) (token string, err error) {
	signWith := func(db *store.Store) error {
		secret, err := s.secret(ctx, db)
		if err == nil {
			token, err = auth.SignTool(secret, name, limit, p.Now(), ttl)
		}
		return err
	}
	if s.secretIsInDatabase() {
		err = open(ctx, p.Log, signWith)
	} else {
		err = signWith(nil)
	}
	return token, err
}

// opener runs work on the database, as withStore and withConnection do.
type opener = func(ctx context.Context, log *slog.Logger, work func(*store.Store) error) error
