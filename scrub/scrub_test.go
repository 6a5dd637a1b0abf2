package scrub_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestShortFields(t *testing.T) {
	const uuid, hash = "54cd781b-11ba-4749-9cf9-d1727b1c39c0", "3f2a9c1b7d4e5f60a1b23f2a9c1b7d4e5f60a1b2"
	kept := map[scrub.Field][]string{
		scrub.Label:      {"error-boundary", "AuthTokenRefreshError", "auth:token-refresh", "tool-get_password_policy", "chunk-12345678"},
		scrub.RequestID:  {uuid, hash, "01ARZ3NDEKTSV4RRFFQ69G5FAV", "123456789012", "00-" + hash[:32] + "-" + hash[:16] + "-01", "req_8Kd92LsQp0Zx7V"},
		scrub.AppVersion: {hash, "20250314092653", "shop@1.2.3", "shop@" + hash[:7], "1.2.3.4", "1.4.0+build.1234567", "com.example.shop@2.1.0+210"},
	}
	for field, texts := range kept {
		for _, text := range texts {
			cleansTo(t, field, text, text)
		}
		cleansTo(t, field, "ana@example.com", "[email]")
		cleansTo(t, field, "password=abcd", "password=[secret]")
		cleansTo(t, field, unbreak("gh{{}}p_PE0f2ORbMamR"), "[token]")
		cleansTo(t, field, "a\tb\nc", "abc")
	}
	cleansTo(t, scrub.Label, "chat-"+uuid, "chat-[token]")
}

func TestControlCharactersAndBrokenText(t *testing.T) {
	cleansTo(t, scrub.Message, "a\x00b\r\n\tc\xffd", "ab\n\tc\uFFFDd")
	cleansTo(t, scrub.Message, "pass\x00word=abcd ana@\x1bexample.com", "password=[secret] [email]")
	cleansTo(t, scrub.Message, "\x1b[1;31mError\x1b[0m: \x1b[38;5;208mpin\x1b[39m=\x1b[2K4821", "Error: pin=[secret]")
	cleansTo(t, scrub.Message, "see \x1b]8;;https://a.example/\x07docs\x1b]8;;\x1b\\", "see docs")
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		text     string
		maxChars int
		want     string
	}{
		{"読み込みに失敗", 4, "読み込み"},
		{"to someone.with.a.long.name@example.com now", 14, "to [email] now"},
		{"to ana@example.com", 6, "to "},
		{"2.48213907.chunk.js", 12, "[number].c"},
		{strings.Repeat("a1", 5000) + " then more", 12, "[token] then"},
		{strings.Repeat("and so on ", 100_000), 6, "and so"},
	} {
		if got := scrubber.Clean(scrub.Message, c.text, c.maxChars); got != c.want {
			t.Errorf("%.40q cut at %d is %q, want %q", c.text, c.maxChars, got, c.want)
		}
	}
}

func TestCustomKeys(t *testing.T) {
	custom := scrub.New(scrub.Options{Keys: []string{"member_no", "dateOfBirth", "住所", " ", "q"}})
	for text, want := range map[string]string{
		"memberNo=A7 X-Member-No: B8":       "memberNo=[secret] X-Member-No: [secret]",
		`{"date_of_birth":"1990-02-03"}`:    `{"date_of_birth":"[secret]"}`,
		"住所=Kita-ku q=clinic":               "住所=[secret] q=[secret]",
		"member_no=A7 was refused":          "member_no=[secret] was refused",
		"remember_no=1 faq=2 password=abcd": "remember_no=1 faq=2 password=[secret]",
	} {
		if got := custom.Clean(scrub.Message, text, 0); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOnRemoveCountsEachRemovalOnce(t *testing.T) {
	got := map[scrub.Kind]int{}
	counting := scrub.New(scrub.Options{OnRemove: func(kind scrub.Kind) { got[kind]++ }})
	counting.CleanKnown(scrub.Message, "Marta [email] a@example.com b1234567@example.com 5550191 pin=1 from 192.0.2.1 /a?b=c "+strings.Repeat("a1", 16), 0, scrub.NewKnown("Marta"))
	want := map[scrub.Kind]int{scrub.Email: 2, scrub.Number: 1, scrub.Secret: 1, scrub.IP: 1, scrub.Query: 1, scrub.Token: 1, scrub.Personal: 1}
	if !maps.Equal(got, want) || len(want) != len(scrub.Kinds()) {
		t.Errorf("got %v, want %v", got, want)
	}
}
