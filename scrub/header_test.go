package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestAuthorizationAndCookies(t *testing.T) {
	removes(t, scrub.Secret,
		"Cookie: name=⟦John Smith⟧; id=⟦abcd⟧",
		"Authorization: Basic ⟦YTpi⟧\nAccept: text/html",
		"authorization=Bearer%20⟦abcd⟧",
		"Authorization: ⟦opensesame⟧",
		`Authorization: Digest ⟦username="ana", nonce="b"⟧ refused`,
		"Cookie: theme=⟦dark⟧; path=⟦inbox⟧; lang=⟦en-US⟧\nStatus: 440",
		"Set-Cookie: id=⟦abcd⟧; Path=/; HttpOnly; SameSite=Lax",
	)
}

func TestHeadersWithoutAValueStay(t *testing.T) {
	keeps(t,
		"Authorization: Bearer ${token}",
		"Authorization: Bearer undefined",
		"Access-Control-Allow-Headers: Authorization, Content-Type, X-Api-Key",
		`Cookie "theme" has been rejected because it is already expired.`,
	)
}
