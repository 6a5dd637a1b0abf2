package signin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAnotherAccountIsAskedForInWordsThatTheProviderKnows(t *testing.T) {
	for configuration, want := range map[string]string{
		`"authorization_endpoint":"https://login.example/auth"`:                                                      "login",
		`"authorization_endpoint":"https://login.example/auth","prompt_values_supported":["login","select_account"]`: "select_account",
		`"authorization_endpoint":"https://accounts.google.com/o/oauth2/v2/auth"`:                                    "select_account",
	} {
		provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"issuer":"http://%s",%s}`, r.Host, configuration)
		}))
		flow, err := (&OIDC{Issuer: provider.URL, Tickets: NewTickets(nil, time.Now)}).Begin("/callback", "/", true)
		provider.Close()
		testkit.Must(t, err)
		address, err := url.Parse(flow.URL)
		testkit.Must(t, err)
		if got := address.Query().Get("prompt"); got != want {
			t.Errorf("%s: the prompt is %q", configuration, got)
		}
	}
}
