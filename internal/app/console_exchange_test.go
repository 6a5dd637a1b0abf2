package app_test

import (
	"net/http"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestAnAppUserCannotPassForAnAccountOfTheProvider(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--admins", "oidc:42")
	if got := s.Get("/groups", s.Token("oidc:42")); got.Status != http.StatusForbidden {
		t.Errorf("got %s", got)
	}
}

func TestOneUserStartsOnlySoManySessions(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	statuses := map[int]int{}
	for range 40 {
		statuses[s.Do(http.MethodPost, "/console/session", s.Token("ada"), nil).Status]++
	}
	if statuses[http.StatusNoContent] < 10 || statuses[http.StatusTooManyRequests] < 10 {
		t.Errorf("the answers were %v", statuses)
	}
}
