package app

import (
	"fmt"
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// authConfig generates a secret in dir if no sign-in method is set.
func (s SignInSettings) authConfig(dir DataDirSetting) (config auth.Config, err error) {
	config = auth.Config{
		JWKSURL: s.JWKSURL, Issuer: s.JWTIssuer, Audience: s.JWTAudience, UserClaim: s.JWTUserClaim,
		Cookie: s.Cookie, SessionURL: s.SessionURL, SessionUserField: s.SessionUserField,
		Admins: parseList(s.Admins, strings.TrimSpace),
	}
	if s.JWTSecret != "" {
		config.Secret = []byte(s.JWTSecret)
	} else if s.JWKSURL == "" && s.SessionURL == "" {
		if config.Secret, err = auth.LoadSecret(dir.dataDir()); err != nil {
			return config, fmt.Errorf("the generated secret in CLIENTERRORS_DATA_DIR: %w", err)
		}
	}
	return config, nil
}
