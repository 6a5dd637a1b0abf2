package auth

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestWrongSettingsAreNamed(t *testing.T) {
	for want, cfg := range map[string]Config{
		"no sign-in method":                   {},
		"JWT_SECRET has 31 bytes":             {Secret: secret[1:]},
		"requires CLIENTERRORS_JWT_ISSUER":    {JWKSURL: "http://127.0.0.1/", Audience: "shop"},
		"and CLIENTERRORS_JWT_AUDIENCE":       {JWKSURL: "http://127.0.0.1/", Issuer: "idp"},
		"JWKS_URL is not an http":             {JWKSURL: "keys.json", Issuer: "idp", Audience: "shop"},
		"SESSION_URL is not an http":          {SessionURL: "http://me:hunter2@[/"},
		"CLIENTERRORS_COOKIE is not a cookie": {Secret: secret, Cookie: "a b"},
	} {
		if _, err := New(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSignMakesWhatTheSameConfigAccepts(t *testing.T) {
	f := newFixture(t, Config{Secret: secret, Issuer: "idp", Audience: "shop", UserClaim: "user.id"})
	for _, admin := range []bool{false, true} {
		token, err := Sign(f.cfg, "ada", admin, time.Hour)
		if err != nil {
			t.Fatal(err)
		}
		if id, err := f.Identify(http.Header{}, bearer(token)); err != nil || id.UserID != "ada" || id.Admin != admin || id.Limit != "" {
			t.Errorf("got %+v, %v", id, err)
		}
		f.advance(time.Hour)
		f.expect(t, bearer(token), ErrInvalid)
	}
}

func TestSignRefusesATokenThatCouldNotWork(t *testing.T) {
	for want, c := range map[string]struct {
		cfg  Config
		user string
		ttl  time.Duration
	}{
		"CLIENTERRORS_JWT_SECRET": {Config{SessionURL: "http://127.0.0.1/"}, "ada", time.Hour},
		"user id":                 {Config{Secret: secret}, "a\xff", time.Hour},
		"ttl":                     {Config{Secret: secret}, "ada", 0},
	} {
		if _, err := Sign(c.cfg, c.user, false, c.ttl); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRacersGetOnePrivateSecret(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	secrets := make([][]byte, 16)
	var racers sync.WaitGroup
	for i := range secrets {
		racers.Go(func() { secrets[i], _ = LoadSecret(dir) })
	}
	racers.Wait()
	for _, s := range secrets {
		if len(s) < MinSecretBytes || !bytes.Equal(s, secrets[0]) {
			t.Fatalf("secrets differ or are short: %q", secrets)
		}
	}
	entries, _ := os.ReadDir(dir)
	if info, _ := entries[0].Info(); len(entries) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("the directory holds %v, mode %v", entries, info.Mode())
	}
	if other, _ := LoadSecret(t.TempDir()); bytes.Equal(other, secrets[0]) {
		t.Error("two directories have one secret")
	}
}

func TestADamagedSecretIsRefusedAndKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), SecretFile)
	if err := os.WriteFile(path, []byte("short"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := LoadSecret(filepath.Dir(path))
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(kept) != "short" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
	if _, err := LoadSecret(path); err == nil || !strings.Contains(err.Error(), "CLIENTERRORS_DATA_DIR") {
		t.Errorf("a file as the directory: got %v", err)
	}
}
