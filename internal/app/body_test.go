package app_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/intake"
)

// The sizes are those at which a buffer grows, and room is needed or refused.
func TestABodyIsReadWholeHoweverItIsSent(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	for _, edge := range []int{4 << 10, 32 << 10, 256 << 10, intake.MaxBody} {
		for size := edge - 1; size <= edge+1; size++ {
			want := http.StatusAccepted
			if size > intake.MaxBody {
				want = http.StatusRequestEntityTooLarge
			}
			body := strings.Repeat(" ", size-len(minimal)) + minimal
			for way, sent := range map[string]io.Reader{
				"plain": strings.NewReader(body), "chunked": io.MultiReader(strings.NewReader(body)), "gzip": bytes.NewReader(gzipOf(body)),
			} {
				request, err := http.NewRequest(http.MethodPost, s.URL, sent)
				apptest.Must(t, err)
				if request.Header.Set("Authorization", "Bearer "+s.Token("ada")); way == "gzip" {
					request.Header.Set("Content-Encoding", way)
				}
				response, err := http.DefaultClient.Do(request)
				apptest.Must(t, err)
				if _ = response.Body.Close(); response.StatusCode != want {
					t.Errorf("%d bytes, %s: got %d, want %d", size, way, response.StatusCode, want)
				}
			}
		}
	}
}

func TestLargeCookiesPassUpToTheHeadersLimit(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	with := func(size int) apptest.Answer {
		return s.Do(http.MethodPost, "", "", minimal, "Cookie", "other="+strings.Repeat("a", size)+"; sessionId="+s.Token("ada"))
	}
	if answer := with(63 << 10); !answer.Accepted() {
		t.Errorf("got %s", answer)
	}
	// net/http allows a few KiB beyond the limit.
	if answer := with(80 << 10); answer.Status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("got %s", answer)
	}
}
