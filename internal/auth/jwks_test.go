package auth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
)

func ecKey() *ecdsa.PrivateKey {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	return key
}

func public(kid string, key crypto.Signer) jose.JSONWebKey {
	return jose.JSONWebKey{KeyID: kid, Key: key.Public()}
}

func serves(keys ...any) http.HandlerFunc {
	body, _ := json.Marshal(map[string]any{"keys": keys})
	return answers(http.StatusOK, string(body))
}

func withJWKS(url string) Config { return Config{JWKSURL: url, Issuer: "idp", Audience: "shop"} }

func es256(t *testing.T, kid string, key *ecdsa.PrivateKey) *http.Request {
	return bearer(signed(t, jwt.SigningMethodES256, key, kid, nil))
}

func TestProviderTokens(t *testing.T) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	weak, _ := rsa.GenerateKey(rand.Reader, 1024)
	_, edKey, _ := ed25519.GenerateKey(rand.Reader)
	ec, forEncryption := ecKey(), ecKey()
	idp := newServer(t, serves(
		map[string]string{"kty": "future"}, public("rsa", rsaKey), public("ec", ec), public("ed", edKey), public("weak", weak),
		jose.JSONWebKey{KeyID: "pinned", Key: rsaKey.Public(), Algorithm: "RS256"},
		jose.JSONWebKey{KeyID: "enc", Key: forEncryption.Public(), Use: "enc"}, jose.JSONWebKey{KeyID: "oct", Key: secret},
	))
	f := newFixture(t, withJWKS(idp.URL))
	for name, c := range map[string]struct {
		token string
		want  any
	}{
		"RS256":             {signed(t, jwt.SigningMethodRS256, rsaKey, "rsa", nil), "ada"},
		"PS384":             {signed(t, jwt.SigningMethodPS384, rsaKey, "rsa", nil), "ada"},
		"ES256":             {signed(t, jwt.SigningMethodES256, ec, "ec", nil), "ada"},
		"EdDSA":             {signed(t, jwt.SigningMethodEdDSA, edKey, "ed", nil), "ada"},
		"no kid":            {signed(t, jwt.SigningMethodES256, ec, "", nil), "ada"},
		"another key":       {signed(t, jwt.SigningMethodES256, ecKey(), "ec", nil), ErrInvalid},
		"another issuer":    {signed(t, jwt.SigningMethodES256, ec, "ec", jwt.MapClaims{"iss": "other"}), ErrInvalid},
		"no issuer":         {signed(t, jwt.SigningMethodES256, ec, "ec", jwt.MapClaims{"iss": nil}), ErrInvalid},
		"another audience":  {signed(t, jwt.SigningMethodES256, ec, "ec", jwt.MapClaims{"aud": "blog"}), ErrInvalid},
		"another algorithm": {signed(t, jwt.SigningMethodPS256, rsaKey, "pinned", nil), ErrInvalid},
		"weak key":          {signed(t, jwt.SigningMethodRS256, weak, "weak", nil), ErrInvalid},
		"encryption key":    {signed(t, jwt.SigningMethodES256, forEncryption, "enc", nil), ErrInvalid},
		"published secret":  {signed(t, jwt.SigningMethodHS256, secret, "oct", nil), ErrInvalid},
		"empty secret":      {signed(t, jwt.SigningMethodHS256, []byte{}, "", nil), ErrInvalid},
	} {
		t.Run(name, func(t *testing.T) { f.expect(t, bearer(c.token), c.want) })
	}
}

func TestKeyRotation(t *testing.T) {
	first, second, third := ecKey(), ecKey(), ecKey()
	idp := newServer(t, serves(public("1", first)))
	f, old := newFixture(t, withJWKS(idp.URL)), es256(t, "1", first)
	f.expect(t, old, "ada")

	idp.set(serves(public("1", first), public("2", second)))
	f.expect(t, es256(t, "2", second), "ada")
	idp.set(serves(public("1", first), public("2", third)))
	f.expect(t, es256(t, "2", third), "ada")

	idp.set(serves(public("2", third)))
	f.advance(keysFreshFor)
	f.expect(t, old, ErrInvalid)
}

func TestUnknownKeysDoNotFloodTheProvider(t *testing.T) {
	key, next := ecKey(), ecKey()
	idp := newServer(t, serves(public("1", key)))
	f := newFixture(t, withJWKS(idp.URL))
	var callers sync.WaitGroup
	for i := range 300 {
		callers.Go(func() { f.expect(t, es256(t, fmt.Sprint("unknown", i), next), ErrInvalid) })
	}
	callers.Wait()
	if calls := idp.calls.Load(); calls > 1+fetchBurst {
		t.Errorf("%d fetches", calls)
	}
	f.expect(t, es256(t, "1", key), "ada")
	idp.set(serves(public("2", next)))
	f.advance(fetchEvery)
	f.expect(t, es256(t, "2", next), "ada")
}

func TestKeysAway(t *testing.T) {
	for name, outage := range map[string]http.HandlerFunc{"502": answers(502, ""), "page": answers(200, "<html>"), "hang": hangs} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			key, next := ecKey(), ecKey()
			idp := newServer(t, serves(public("1", key)))
			f := newFixture(t, withJWKS(idp.URL))
			idp.set(outage)
			f.advance(keysFreshFor)
			f.expect(t, es256(t, "1", key), "ada")
			f.expect(t, es256(t, "2", next), ErrUnavailable)
			f.advance(keysUsableFor)
			f.expect(t, es256(t, "1", key), ErrUnavailable)

			idp.set(serves(public("2", next)))
			f.advance(fetchEvery)
			f.expect(t, es256(t, "2", next), "ada")
		})
	}
}

func TestStartingWhileKeysAreAway(t *testing.T) {
	key, idp := ecKey(), newServer(t, answers(503, ""))
	cfg := withJWKS(idp.URL + "?key=hunter2")
	cfg.Secret = secret
	f := newFixture(t, cfg)
	if logged := f.log.String(); !strings.Contains(logged, "CLIENTERRORS_JWKS_URL") || strings.Contains(logged, "hunter2") {
		t.Errorf("logged %q", logged)
	}
	for range 2 * fetchBurst {
		f.expect(t, es256(t, "1", key), ErrUnavailable)
	}
	f.expect(t, bearer(hs256(t, nil)), "ada")
	idp.set(serves(public("1", key)))
	f.advance(fetchEvery)
	f.expect(t, es256(t, "1", key), "ada")
}

func TestAWrongJWKSURLStopsTheStart(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(serves(public("1", ecKey())))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for want, url := range map[string]string{
		"404":           newServer(t, http.NotFound).URL,
		"redirects":     newServer(t, answers(301, "")).URL,
		"jwks_uri":      newServer(t, answers(200, `{"issuer":"idp"}`)).URL,
		"not a key set": newServer(t, answers(200, "<html>")).URL,
		"certificate":   untrusted.URL,
	} {
		_, err := New(t.Context(), withJWKS(url+"?key=hunter2"))
		if text := fmt.Sprint(err); !strings.Contains(text, "CLIENTERRORS_JWKS_URL") || !strings.Contains(text, want) || strings.Contains(text, "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAKeyServesWhateverItsCertificate(t *testing.T) {
	key := ecKey()
	bare, _ := json.Marshal(public("1", key))
	idp := newServer(t, serves(7, nil, json.RawMessage(`{"x5c":["AAAA"],"x5t":"YQ==","x5t#S256":"YQ==",`+string(bare[1:]))))
	newFixture(t, withJWKS(idp.URL)).expect(t, es256(t, "1", key), "ada")
}

func TestAKeySetThatBecomesEmptyWithdrawsItsKeys(t *testing.T) {
	for _, empty := range []string{`{"keys":[]}`, `{"keys":[{"kty":"future"}]}`} {
		key := ecKey()
		idp := newServer(t, serves(public("1", key)))
		f, token := newFixture(t, withJWKS(idp.URL)), es256(t, "1", key)
		f.expect(t, token, "ada")
		idp.set(answers(200, empty))
		f.advance(keysFreshFor)
		f.expect(t, token, ErrInvalid)
		if logged := f.log.String(); strings.Count(logged, "signing key") != 1 {
			t.Errorf("logged %q", logged)
		}

		restarted := newFixture(t, withJWKS(idp.URL))
		restarted.expect(t, token, ErrInvalid)
		idp.set(serves(public("1", key)))
		restarted.expect(t, token, "ada")
	}
}
