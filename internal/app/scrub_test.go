package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestOwnPatternsAndKeptTagsHoldOnEveryWayInAndOnReading(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--keep-tags=order_id", "--scrub-patterns=MRN-\\d{3,5}\nzebra")
	const fields = `"message":"no chart MRN-4821","tags":{"orderId":48291375,"cart":"48291376"}`
	s.Report("ada", `{"scope":"s",`+fields+`}`)
	s.Do(http.MethodPost, "/sentry/api/1/envelope", s.Token("ada"), "{}\n{\"type\":\"event\"}\n{"+fields+"}\n")
	s.Exec(`INSERT INTO assistant_client_error (scope, message, tags) VALUES ('s', 'no chart MRN-4821', '{"orderId":"48291375","cart":"48291376"}')`)

	reports := s.Reports("")
	if len(reports) != 3 {
		t.Fatalf("got %v", reports)
	}
	for _, report := range reports {
		if got := fmt.Sprint(report["message"], " ", report["tags"]); got != "no chart [secret] map[cart:[number] orderId:48291375]" {
			t.Errorf("got %s", got)
		}
	}
	stored := fmt.Sprint(testkit.SQL(t, s.DatabaseURL, "SELECT r FROM assistant_client_error r WHERE user_id = 'ada'"))
	if strings.Contains(stored, "MRN") || strings.Contains(stored, "48291376") {
		t.Errorf("stored: %s", stored)
	}
}
