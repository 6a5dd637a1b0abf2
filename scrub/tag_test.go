package scrub_test

import (
	"slices"
	"testing"
)

func TestATagIsCleanedAsAKeyWithItsValue(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"password", "x", "[secret]"},
		{"user.Password", `two "quoted" words`, "[secret]"},
		{"X-Api-Key", "marigold", "[secret]"},
		{"user[pin]", "12", "[secret]"},
		{"pass\x00word", "x", "[secret]"},
		{"cookie", "a=b; c=d", "[secret]"},
		{"password", "[secret]", "[secret]"},
		{"password", "null", "null"},
		{"max_tokens", "1024", "1024"},
		{"token_type", "bearer", "bearer"},
		{"firstName", "Marta", "[personal]"},
		{"customer.city", "Leeds", "[personal]"},
		{"name", "Marta Kowalska", "[personal]"},
		{"browser.name", "Brave", "Brave"},
		{"mobile", "true", "true"},
		{"plan", "pro", "pro"},
		{"owner", "ana@example.com", "[email]"},
	} {
		if got := scrubber.CleanTag(c.key, c.value, 200, nil); got != c.want {
			t.Errorf("%q of %q became %q, want %q", c.value, c.key, got, c.want)
		}
	}
}

func TestScrubbedFingerprintsStayApart(t *testing.T) {
	clean := func(parts ...string) []string { return scrubber.CleanFingerprint(parts, 3, 200, nil) }
	if got := clean("{{ default }}", "502"); !slices.Equal(got, []string{"{{ default }}", "502"}) {
		t.Errorf("a harmless fingerprint became %q", got)
	}
	ada, bob := clean("ada@example.com"), clean("bob@example.com")
	if ada[0] != "[email]" || slices.Equal(ada, bob) || !slices.Equal(clean(ada...), ada) {
		t.Errorf("got %q and %q", ada, bob)
	}
	if a, b := clean("a", "b", "c", "d"), clean("a", "b", "c", "e"); len(a) != 3 || slices.Equal(a, b) {
		t.Errorf("got %q and %q", a, b)
	}
}
