package app_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const googlebot = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"

func sentryEnvelope(t *testing.T, event object) string {
	payload, err := json.Marshal(event)
	apptest.Must(t, err)
	return "{}\n{\"type\":\"event\"}\n" + string(payload)
}

type noiseGroup struct {
	ID, Count     int64
	Status, Noise string
}

// groupsByNoise returns the groups by their reason, which is "" for a bug.
func groupsByNoise(t *testing.T, s *apptest.Service) map[string]noiseGroup {
	t.Helper()
	s.Settle()
	groups := map[string]noiseGroup{}
	for _, g := range decoded[struct{ Items []noiseGroup }](t, s.Get("/groups?status=all", s.AdminToken())).Items {
		if _, twice := groups[g.Noise]; twice {
			t.Errorf("two groups have the reason %q", g.Noise)
		}
		groups[g.Noise] = g
	}
	return groups
}

func TestNoiseIsKeptAndNeverAnnounced(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	var received apptest.Buffer
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&received, r.Body) }))
	defer chat.Close()
	s := apptest.Start(t, append([]string{"--webhook-url", chat.URL, "--ignore-messages", `chat lost, no\, thanks`, "--ignore-scripts", "ads.test"}, noLimit...)...)
	bug := object{"scope": "cart", "message": "Bad price, no", "stack": "    at total (https://a.test/m.js:1:2)"}

	s.Report("ada", bug, "User-Agent", googlebot)
	s.Do("POST", "/reporting", s.Token("ada"), `[{"type":"crash","url":"https://a.test/","user_agent":"`+googlebot+`","body":{}}]`)
	s.Do("POST", "/sentry", s.Token("ada"), sentryEnvelope(t, object{"message": "Bad price", "request": object{"headers": object{"User-Agent": googlebot}}}))
	s.Do("POST", "/sentry", s.Token("ada"), sentryEnvelope(t, object{"message": "Cart opened", "level": "info"}))
	s.Report("ada", object{"scope": "chat", "message": "Chat lost"})
	s.Report("ada", object{"scope": "chat", "message": "No, thanks"})
	s.Report("ada", object{"scope": "window.error", "message": "x", "stack": "    at https://ads.test/tag.js:1:2"})
	for i := range 3 {
		s.Report("ada", object{
			"scope": "window.error", "message": strings.Repeat("x", i+1), "appVersion": fmt.Sprint("1.", i),
			"stack": "    at run (chrome-extension://abcdef/content.js:1:20)",
		})
	}
	s.Settle()
	s.Report("ada", bug)

	groups := groupsByNoise(t, s)
	for reason, count := range map[string]int64{"": 1, "crawler": 3, "level": 1, "ignored-message": 2, "ignored-script": 1, "extension": 3} {
		if g := groups[reason]; g.Count != count || (g.Status == "ignored") != (reason != "") {
			t.Errorf("%q: got %+v, want %d reports", reason, g, count)
		}
	}
	apptest.Eventually(t, "the bug to be announced", func() bool { return strings.Contains(received.String(), "Bad price") })
	if strings.Contains(received.String(), "Noise") {
		t.Errorf("noise was announced: %s", received.String())
	}

	// A reopened group stays open, and goes on taking its kind.
	crawlers := groups["crawler"]
	s.Do("PATCH", fmt.Sprint("/groups/", crawlers.ID), s.AdminToken(), object{"status": "open"})
	s.Report("ada", object{"scope": "cart", "message": "No stock", "appVersion": "2.0"}, "User-Agent", googlebot)
	if got, want := groupsByNoise(t, s)["crawler"], (noiseGroup{crawlers.ID, 4, "open", "crawler"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheReasonOutlivesARescrubAndNewRules(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.Start(t)
	report := object{"scope": "cart", "message": "Refused: shelf=mahogany", "stack": "    at total (https://a.test/m.js:1:2)"}
	s.Report("ada", report, "User-Agent", googlebot)
	s.Report("ada", report)
	before := groupsByNoise(t, s)
	s.Stop()

	var rescrub app.Rescrub
	_, err := app.Parse(&rescrub, []string{"--database-url", s.DatabaseURL, "--scrub-keys", "shelf"})
	apptest.Must(t, err)
	apptest.Must(t, rescrub.Run(t.Context(), &app.Process{Stdout: io.Discard, Log: slog.New(slog.DiscardHandler)}))
	testkit.SQL(t, s.DatabaseURL, `UPDATE clienterrors_group_signature SET rules = 2, keys = '{}', evidence = ''`)

	s = apptest.StartOn(t, s.DatabaseURL)
	if s.Count(`message LIKE '%mahogany%'`) != 0 {
		t.Fatal("the rescrub changed nothing")
	}
	report["appVersion"] = "2.0"
	s.Report("ada", report, "User-Agent", googlebot)
	want := maps.Clone(before)
	want["crawler"] = noiseGroup{before["crawler"].ID, 2, "ignored", "crawler"}
	if after := groupsByNoise(t, s); !maps.Equal(after, want) {
		t.Errorf("got %v, want %v", after, want)
	}
}
