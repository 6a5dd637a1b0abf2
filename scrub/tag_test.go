package scrub_test

import "testing"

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
