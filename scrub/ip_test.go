package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestIP(t *testing.T) {
	removes(t, scrub.IP,
		"connect ETIMEDOUT ⟦10.4.0.7⟧:5432",
		"X-Forwarded-For: ⟦81.2.69.14⟧, ⟦5.6.7.8⟧",
		"Client ⟦1.2.3.4⟧ and Redis ⟦10.0.0.5⟧ and Node ⟦34.12.5.9⟧",
		"⟦2001:db8:85a3::8a2e:370:7334⟧, ⟦fe80::1⟧ and ⟦::ffff:192.0.2.1⟧",
		"Failed to fetch http://[⟦2001:db8::c0de⟧]:8080/status",
		"    at f (⟦203.0.113.5⟧:12:7)",
	)
}

func TestWhatIsNoIP(t *testing.T) {
	keeps(t,
		"std::vector<int>::at and a::before and abc::def at 09:26:53",
	)
}
