package app_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAChatToolThatTakesTextAlone(t *testing.T) {
	t.Parallel()
	var shown atomic.Bool
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body map[string]string
		if json.NewDecoder(r.Body).Decode(&body) != nil || len(body) != 1 || !strings.Contains(body["text"], "it broke") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		shown.Store(true)
	}))
	defer chat.Close()
	s := apptest.Start(t, "--webhook-url", chat.URL)
	s.Do(http.MethodPost, "", s.Token("ada"), minimal)
	apptest.Eventually(t, "the log to name the setting", func() bool { return strings.Contains(s.Log.String(), "CLIENTERRORS_WEBHOOK_BODY=text") })
	apptest.StartOn(t, s.DatabaseURL, "--webhook-url", chat.URL, "--webhook-body", "text")
	s.Stop()
	apptest.Eventually(t, "the message", shown.Load)
}

func TestASpikeReachesTheReceiverWithALink(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	var received apptest.Buffer
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&received, r.Body) }))
	defer chat.Close()
	s := apptest.Start(t, append(noLimit, "--webhook-url", chat.URL, "--url", "https://shop.example/errors", "--alert-environments", "production")...)
	report := object{
		"scope": "cart", "errorName": "RangeError", "message": "Invalid time value", "app": "shop", "environment": "production", "appVersion": "1.4.0",
		"stack": "RangeError: Invalid time value\n    at formatDate (https://shop.example/src/date.js:12:3)",
	}
	s.Report("ada", report)
	s.Exec(`UPDATE assistant_client_error SET create_date = now() - interval '2 days'`)
	for range 30 {
		s.Report("bob", report)
	}
	apptest.Eventually(t, "the spike", func() bool { return strings.Contains(received.String(), "group.spiking") })
	testkit.WantText(t, received.String(), "is spiking (group 1): RangeError: Invalid time value · in formatDate", "app shop · environment production · release 1.4.0",
		"from 2 users in all https://shop.example/errors/console/groups/1")
	t.Log(received.String())
}
