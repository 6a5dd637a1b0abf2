package remote

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

func TestABadReleaseIsFoundUnderAnotherSpelling(t *testing.T) {
	verdicts := map[string]sessions.Verdict{
		"shop@1.0": sessions.Worse, "v2.0": sessions.Worse, "3.0": sessions.Same, "shop@3.0": sessions.Worse,
		"shop@4.0": sessions.Same, "blog@4.0": sessions.Same,
	}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := query.Page[figures.Release]{Items: []figures.Release{}}
		for version, verdict := range verdicts {
			if asked := r.FormValue("appVersion"); asked == "" || asked == version {
				var listed figures.Release
				listed.AppVersion, listed.Verdict = version, verdict
				page.Items = append(page.Items, listed)
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(page)
	}))
	defer service.Close()

	for version, want := range map[string]string{
		"1.0": "worse", "v1.0": "worse", "2.0": "worse", "3.0": "passes", "blog@1.0": "passes", "9.0": "passes", "4.0": "refused",
	} {
		got := "passes"
		err := Client{Endpoint: service.URL, Direct: true}.CheckRelease(t.Context(), Output{Writer: io.Discard}, version, url.Values{})
		if errors.Is(err, ErrWorse) {
			got = "worse"
		} else if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", version, got, err, want)
		}
	}
}
