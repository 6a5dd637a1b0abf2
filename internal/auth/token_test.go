package auth

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/clienterrors/clienterrors/internal/problem"
)

func TestWhereTheCredentialComesFrom(t *testing.T) {
	f, good := newFixture(t, Config{Secret: secret}), hs256(t, nil)
	for name, c := range map[string]struct {
		r          *http.Request
		want       any
		fromCookie bool
	}{
		"bearer":                       {bearer(good), "ada", false},
		"lower case and spaces":        {request("Authorization", "bearer   "+good+" "), "ada", false},
		"cookie":                       {cookie(good), "ada", true},
		"quoted cookie":                {cookie(`"` + good + `"`), "ada", true},
		"beside a malformed cookie":    {request("Cookie", `prefs={"a":"é"}; sessionId=`+good), "ada", true},
		"cookie behind Basic":          {request("Authorization", "Basic YTpi", "Cookie", "sessionId="+good), "ada", true},
		"nothing":                      {request(), ErrNoCredentials, false},
		"emptied cookie":               {cookie(""), ErrNoCredentials, false},
		"empty bearer":                 {request("Authorization", "Bearer"), ErrInvalid, false},
		"bad cookie":                   {cookie("stale"), ErrInvalid, true},
		"bad bearer and a good cookie": {request("Authorization", "Bearer undefined", "Cookie", "sessionId="+good), ErrInvalid, false},
	} {
		t.Run(name, func(t *testing.T) {
			f.expect(t, c.r, c.want)
			if id, _ := f.Identify(http.Header{}, c.r); id.FromCookie != c.fromCookie {
				t.Errorf("FromCookie = %v", id.FromCookie)
			}
		})
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	f := newFixture(t, Config{Secret: secret, Issuer: "idp", Audience: "shop"})
	for name, c := range map[string]struct{ token, hint string }{
		"another secret":  {signed(t, jwt.SigningMethodHS256, []byte("another"), "", nil), "not signed"},
		"another HMAC":    {signed(t, jwt.SigningMethodHS512, secret, "", nil), "not signed"},
		"unsigned":        {signed(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", nil), "not signed"},
		"too long":        {hs256(t, jwt.MapClaims{"pad": strings.Repeat("x", maxCredentialBytes)}), "malformed"},
		"no expiry":       {hs256(t, jwt.MapClaims{"exp": nil}), "`exp`"},
		"expiry 0":        {hs256(t, jwt.MapClaims{"exp": 0}), "expired"},
		"expiry as text":  {hs256(t, jwt.MapClaims{"exp": "never"}), "`exp`"},
		"just expired":    {hs256(t, jwt.MapClaims{"exp": start.Unix()}), "expired"},
		"long expired":    {hs256(t, jwt.MapClaims{"exp": start.Unix() - 3600}), "expired"},
		"not yet":         {hs256(t, jwt.MapClaims{"nbf": start.Unix() + 3600}), "not valid yet"},
		"another issuer":  {hs256(t, jwt.MapClaims{"iss": "other"}), "is not CLIENTERRORS_JWT_ISSUER"},
		"another app":     {hs256(t, jwt.MapClaims{"aud": []string{"blog"}}), "not hold CLIENTERRORS_JWT_AUDIENCE"},
		"no audience":     {hs256(t, jwt.MapClaims{"aud": nil}), "`aud`"},
		"another client":  {hs256(t, jwt.MapClaims{"aud": nil, "client_id": "blog"}), "`client_id`"},
		"for another API": {hs256(t, jwt.MapClaims{"aud": "blog", "client_id": "shop"}), "`aud`"},
		"odd audience":    {hs256(t, jwt.MapClaims{"aud": 7, "client_id": "shop"}), "`aud`"},
		"no user":         {hs256(t, jwt.MapClaims{"sub": nil}), "JWT_USER_CLAIM"},
	} {
		_, err := f.Identify(http.Header{}, bearer(c.token))
		if p, _ := errors.AsType[*problem.Error](err); !errors.Is(err, ErrInvalid) || !strings.Contains(p.Hint, c.hint) || p.Cause != nil {
			t.Errorf("%s: got %#v, want a hint with %q", name, err, c.hint)
		}
	}
	f.expect(t, bearer(hs256(t, jwt.MapClaims{"aud": []string{"blog", "shop"}, "nbf": start.Unix() + 5})), "ada")
	f.expect(t, bearer(hs256(t, jwt.MapClaims{"aud": nil, "client_id": "shop", "token_use": "access"})), "ada")
}

func TestUserIDs(t *testing.T) {
	f := newFixture(t, Config{Secret: secret})
	longest := strings.Repeat("é", 255)
	for raw, want := range map[string]any{
		`"auth0|5f1"`: "auth0|5f1", `42`: "42", `9007199254740993`: "9007199254740993", `"` + longest + `"`: longest,
		`"` + longest + `x"`: ErrInvalid, `""`: ErrInvalid, `" "`: ErrInvalid, `"a\u0000b"`: ErrInvalid, `"a\nb"`: ErrInvalid,
		`"a\u0085"`: ErrInvalid, `"\ud800"`: ErrInvalid, "\"\xff\"": ErrInvalid, `true`: ErrInvalid, `["a"]`: ErrInvalid, `{}`: ErrInvalid,
	} {
		f.expect(t, bearer(hs256(t, jwt.MapClaims{"sub": json.RawMessage(raw)})), want)
	}
}

func TestUserClaimIsANameOrAPath(t *testing.T) {
	token := hs256(t, jwt.MapClaims{"https://shop.example/uid": "named", "user": map[string]any{"id": 7}})
	for claim, want := range map[string]any{"https://shop.example/uid": "named", "user.id": "7", "user.name": ErrInvalid, "sub.id": ErrInvalid} {
		newFixture(t, Config{Secret: secret, UserClaim: claim}).expect(t, bearer(token), want)
	}
}

func TestAdmins(t *testing.T) {
	f := newFixture(t, Config{Secret: secret, Admins: []string{"root"}})
	for _, c := range []struct {
		claims jwt.MapClaims
		admin  bool
	}{
		{nil, false},
		{jwt.MapClaims{"sub": "root"}, true},
		{jwt.MapClaims{"sub": "Root"}, false},
		{jwt.MapClaims{"scope": "openid clienterrors:admin"}, true},
		{jwt.MapClaims{"scope": []any{map[string]any{}, "clienterrors:admin"}}, true},
		{jwt.MapClaims{"scope": "clienterrors:administrator"}, false},
	} {
		if id, err := f.Identify(http.Header{}, bearer(hs256(t, c.claims))); err != nil || id.Admin != c.admin {
			t.Errorf("%v: got %+v, %v", c.claims, id, err)
		}
	}
	f.expect(t, bearer("bad"), ErrInvalid)
}

func TestACachedTokenStillExpires(t *testing.T) {
	f, r := newFixture(t, Config{Secret: secret}), bearer(hs256(t, jwt.MapClaims{"exp": start.Unix() + 10}))
	f.expect(t, r, "ada")
	f.advance(10*time.Second - 1)
	f.expect(t, r, "ada")
	f.advance(1)
	f.expect(t, r, ErrInvalid)
}

func TestTheCacheIsBoundedByBytes(t *testing.T) {
	f, pad := newFixture(t, Config{Secret: secret}), strings.Repeat("x", 10_000)
	for i := range 2000 {
		f.expect(t, bearer(hs256(t, jwt.MapClaims{"jti": i, "pad": pad})), "ada")
	}
	f.tokens.verified.CleanUp()
	held := 0
	for token := range f.tokens.verified.Keys() {
		held += len(token)
	}
	if held == 0 || held > tokenCacheBytes {
		t.Errorf("the cache holds %d bytes", held)
	}
}

func FuzzIdentify(f *testing.F) {
	a, good := newFixture(f, Config{Secret: secret}), hs256(f, nil)
	f.Add("Bearer "+good, "")
	f.Add("Basic x", `a=b; sessionId="`+good+`"`)
	f.Fuzz(func(t *testing.T, authorization, cookies string) {
		id, err := a.Identify(http.Header{}, request("Authorization", authorization, "Cookie", cookies))
		if err == nil && (id.UserID != "ada" || id.Admin) || err != nil && !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrNoCredentials) {
			t.Errorf("got %+v, %v", id, err)
		}
	})
}

func BenchmarkIdentify(b *testing.B) {
	for name, with := range map[string]func(string) *http.Request{"bearer": bearer, "cookie": cookie} {
		b.Run(name, func(b *testing.B) {
			f, requests := newFixture(b, Config{Secret: secret}), make([]*http.Request, 5000)
			for i := range requests {
				requests[i] = with(hs256(b, jwt.MapClaims{"sub": fmt.Sprint("user-", i)}))
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if _, err := f.Identify(http.Header{}, requests[i%len(requests)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
