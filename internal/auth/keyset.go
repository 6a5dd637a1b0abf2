package auth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
)

const minRSABits = 2048

// publicKeyMethods has no HMAC: a published key must never serve as a secret.
var publicKeyMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

var errNotKeySet = errors.New(`its answer is not a key set, {"keys":[…]}; ` +
	"the right URL is the jwks_uri in the provider's /.well-known/openid-configuration")

type keySet []jose.JSONWebKey

// parseKeySet passes over keys that are of no use here, as RFC 7517 asks. A
// set with no key left is no failure: the provider has withdrawn its keys.
func parseKeySet(body []byte) (keySet, error) {
	var doc struct{ Keys []json.RawMessage }
	if json.Unmarshal(body, &doc) != nil || doc.Keys == nil {
		return nil, errNotKeySet
	}
	var set keySet
	for _, raw := range doc.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(withoutCertificate(raw)) == nil && verifies(key) {
			set = append(set, key)
		}
	}
	return set, nil
}

// withoutCertificate drops the x5 members. Nothing here uses them, yet jose
// refuses a key whose certificate Go cannot parse.
func withoutCertificate(key json.RawMessage) []byte {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(key, &members) // what is no object stays no key
	maps.DeleteFunc(members, func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, "x5") })
	bare, _ := json.Marshal(members)
	return bare
}

func verifies(key jose.JSONWebKey) bool {
	if key.Use != "" && key.Use != "sig" {
		return false
	}
	switch public := key.Key.(type) {
	case *rsa.PublicKey:
		return public.N.BitLen() >= minRSABits
	case *ecdsa.PublicKey, ed25519.PublicKey:
		return true
	}
	return false
}

// matching returns the keys that may have signed token: with no kid, all that
// allow its algorithm.
func (s keySet) matching(token *jwt.Token) (found jwt.VerificationKeySet) {
	kid, _ := token.Header["kid"].(string)
	for _, key := range s {
		if (kid == "" || key.KeyID == "" || key.KeyID == kid) && (key.Algorithm == "" || key.Algorithm == token.Method.Alg()) {
			found.Keys = append(found.Keys, key.Key)
		}
	}
	return found
}
