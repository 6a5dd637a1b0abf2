package auth

import (
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

func TestAProvidersScopeGivesNoRights(t *testing.T) {
	key := ecKey()
	cfg := withJWKS(newServer(t, serves(public("1", key))).URL)
	cfg.Secret = secret
	f := newFixture(t, cfg)
	for _, scope := range []any{AdminScope, "openid " + AdminScope, []any{AdminScope}, UploadScope, ReadScope, TriageScope} {
		token := signed(t, jwt.SigningMethodES256, key, "1", jwt.MapClaims{"scope": scope})
		if id, err := f.Identify(http.Header{}, bearer(token)); err != nil || id.Admin || id.Limit != "" {
			t.Errorf("scope %v: got %+v, %v", scope, id, err)
		}
	}
}

func TestTheAdminClaim(t *testing.T) {
	key := ecKey()
	cfg := withJWKS(newServer(t, serves(public("1", key))).URL)
	for _, c := range []struct {
		claim, value string
		claims       jwt.MapClaims
		admin        bool
	}{
		{"roles", "ops", jwt.MapClaims{"roles": []any{"dev", "ops"}}, true},
		{"role", "site admin", jwt.MapClaims{"role": "site admin"}, true},
		{"realm_access.roles", "ops", jwt.MapClaims{"realm_access": map[string]any{"roles": []any{"ops"}}}, true},
		{"https://shop.example/roles", "ops", jwt.MapClaims{"https://shop.example/roles": []any{"ops"}}, true},
		{"is_admin", "true", jwt.MapClaims{"is_admin": true}, true},
		{"groups", "7", jwt.MapClaims{"groups": []any{3, 7}}, true},
		{"level", "7", jwt.MapClaims{"level": 7}, true},
		{"scope", string(AdminScope), jwt.MapClaims{"scope": "openid " + AdminScope}, true},
		{"scp", "ops", jwt.MapClaims{"scp": "read ops"}, true},
		{"role", "admin", jwt.MapClaims{"role": "not admin"}, false},
		{"roles", "ops", jwt.MapClaims{"roles": []any{"devops", map[string]any{}}, "role": "ops"}, false},
		{"is_admin", "true", jwt.MapClaims{"is_admin": false}, false},
		{"roles", "ops", jwt.MapClaims{"scope": AdminScope}, false},
	} {
		cfg.AdminClaim, cfg.AdminValue = c.claim, c.value
		id, err := newFixture(t, cfg).Identify(http.Header{}, bearer(signed(t, jwt.SigningMethodES256, key, "1", c.claims)))
		if err != nil || id.Admin != c.admin {
			t.Errorf("%s=%s in %v: got admin %v, %v", c.claim, c.value, c.claims, id.Admin, err)
		}
	}
	if cfg.AdminValue = ""; Check(cfg) == nil {
		t.Error("a claim with no value was accepted")
	}
}

func TestALimitedTokenIsNoAdminEvenForAnAdmin(t *testing.T) {
	f := newFixture(t, Config{Secret: secret, Admins: []string{"root"}, AdminClaim: "sub", AdminValue: "root"})
	for _, limit := range []Scope{ReadScope, TriageScope, UploadScope} {
		ofTool, err := SignTool(secret, "root", limit, start, time.Hour)
		if err != nil {
			t.Fatal(err)
		}
		for _, token := range []string{ofTool, hs256(t, jwt.MapClaims{"sub": "root", "scope": limit})} {
			if id, err := f.Identify(http.Header{}, bearer(token)); err != nil || id.Admin || id.Limit != limit {
				t.Errorf("%s: got %+v, %v", limit, id, err)
			}
		}
	}
}

func TestTheToolSecretSignsLimitedTokensAlone(t *testing.T) {
	cfg := withJWKS(newServer(t, serves(public("1", ecKey()))).URL)
	cfg.ToolSecret = secret
	f := newFixture(t, cfg)
	signedFor := func(secret []byte, scope Scope) *http.Request {
		token, err := SignTool(secret, "ada", scope, start, time.Hour)
		if err != nil {
			t.Fatal(err)
		}
		return bearer(token)
	}
	f.expect(t, signedFor(secret, ReadScope), "ada")
	f.expect(t, signedFor(secret, AdminScope), ErrInvalid)
	f.expect(t, signedFor(secret, ""), ErrInvalid)
	f.expect(t, signedFor(nil, ReadScope), ErrInvalid)
	f.expect(t, bearer(hs256(t, nil)), ErrInvalid)
	f.advance(2 * time.Hour)
	f.expect(t, signedFor(secret, ReadScope), ErrInvalid)
}
