package localpg_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	embedded "github.com/fergusstrange/embedded-postgres/v2"

	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestDownloadWithAnotherChecksumIsRefused(t *testing.T) {
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("not the pinned release"))
	}))
	defer mirror.Close()
	localpg.PretendNoneInstalled(t, reachableDir(t), func(cache string) embedded.BinaryProvider {
		return embedded.DownloadProvider{CacheDir: cache, BaseURL: mirror.URL}
	})
	wantRefusal(t, t.TempDir(), "SHA-256 mismatch", "apt install postgresql", "CLIENTERRORS_DATABASE_URL")
}

// Only the real release passes the checksum, so the provider here lays out the
// installed programs as a download is laid out, in a private directory and
// under a strict umask.
func TestDownloadedProgramsRun(t *testing.T) {
	installed := open(t, t.TempDir()).Installed(t)
	localpg.PretendNoneInstalled(t, reachableDir(t), func(cache string) embedded.BinaryProvider {
		release := filepath.Join(cache, "entry", "release")
		if _, err := os.Stat(release); err != nil {
			must(t, os.Mkdir(filepath.Dir(release), 0o700))
			must(t, os.Mkdir(release, 0o700))
			must(t, os.Symlink(installed, filepath.Join(release, "bin")))
		}
		return embedded.ProviderFunc(func(context.Context, embedded.BinaryRequest) (*embedded.Installation, error) {
			return &embedded.Installation{Dir: release, Release: func() error { return nil }}, nil
		})
	})
	url := open(t, t.TempDir()).URL()
	testkit.SQL(t, url, write)
	wantKept(t, url)
}
