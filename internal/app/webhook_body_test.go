package app_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestAChatToolThatTakesTextAlone(t *testing.T) {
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
