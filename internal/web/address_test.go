package web

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestClientAddress(t *testing.T) {
	clientOf := ClientAddress([]netip.Prefix{netip.MustParsePrefix("10.0.0.7/8"), netip.MustParsePrefix("fe80::/10")})
	for _, c := range []struct{ peer, headerLines, want string }{
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"192.0.2.1:1", "203.0.113.1", "192.0.2.1"},
		{"10.0.0.1:1", "203.0.113.1:5000", "203.0.113.1"},
		{"10.0.0.1:1", "[2001:db8::1]:5000", "2001:db8::1"},
		{"10.0.0.1:1", "[2001:db8::1]", "2001:db8::1"},
		{"[fe80::1%eth0]:1", "2001:db8::1:5000", "2001:db8::1:5000"},
		{"10.0.0.1:1", "192.0.2.9, 203.0.113.1 ,::ffff:10.0.0.2\n10.0.0.3:80", "203.0.113.1"},
		{"10.0.0.1:1", "10.0.0.3, 10.0.0.2", "10.0.0.3"},
		{"10.0.0.1:1", "192.0.2.9, unknown", "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": strings.Split(c.headerLines, "\n")}}
		if got := clientOf(r); got != c.want {
			t.Errorf("%q from %s: got %s, want %s", c.headerLines, c.peer, got, c.want)
		}
	}
}
