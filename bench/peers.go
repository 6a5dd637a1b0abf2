package main

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
)

// peers are what the service may lean on beside PostgreSQL: an identity
// provider, the app's session route, and Redis.
type peers struct {
	jwksFlags, sessionFlags, redisFlags []string
	providerBearers, sessionCookies     []string

	app   *httptest.Server
	redis *process
}

func startPeers() (*peers, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	p := &peers{}
	for i := range userCount {
		token, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
			"sub": userName(i), "iss": "bench", "aud": "bench", "exp": time.Now().Add(24 * time.Hour).Unix(),
		}).SignedString(key)
		if err != nil {
			return nil, err
		}
		p.providerBearers = append(p.providerBearers, "Authorization: Bearer "+token)
		p.sessionCookies = append(p.sessionCookies, "Cookie: sessionId="+userName(i))
	}

	address := freeAddress()
	host, port, _ := net.SplitHostPort(address)
	if p.redis, err = startProcess(address, nil, "redis-server", "--bind", host, "--port", port, "--save", ""); err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key.Public(), Algorithm: "RS256"}}})
	})
	routes.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) {
		if session, err := r.Cookie("sessionId"); err == nil {
			fmt.Fprintf(w, `{"id":%q}`, session.Value)
		}
	})
	p.app = httptest.NewServer(routes)

	p.jwksFlags = []string{"--jwks-url", p.app.URL + "/keys", "--jwt-issuer=bench", "--jwt-audience=bench"}
	p.sessionFlags = []string{"--session-url", p.app.URL + "/me"}
	p.redisFlags = []string{"--redis-url", "redis://" + address}
	return p, nil
}

func (p *peers) stop() {
	p.app.Close()
	p.redis.stop()
}
