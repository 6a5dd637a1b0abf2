package app

import (
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// authConfig checks the settings, and generates a secret in dir if no sign-in
// method is set.
func (s SignInSettings) authConfig(dir DataDirSetting) (auth.Config, error) {
	config := auth.Config{
		Secret: []byte(s.JWTSecret), JWKSURL: s.JWKSURL, Issuer: s.JWTIssuer, Audience: s.JWTAudience, UserClaim: s.JWTUserClaim,
		Cookie: s.Cookie, SessionURL: s.SessionURL, SessionUserField: s.SessionUserField,
		Admins: parseList(s.Admins, strings.TrimSpace),
	}
	err := auth.Check(config)
	if err == nil && !config.HasMethod() {
		config.Secret, err = auth.LoadSecret(dir.dataDir())
	}
	return config, err
}
