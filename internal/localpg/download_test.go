package localpg_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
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
	_ = wantRefusal(t, t.TempDir(), "SHA-256 mismatch", "apt install postgresql", "CLIENTERRORS_DATABASE_URL")
}

// Only the real release passes the checksum, so the provider here lays out the
// installed programs as a download is laid out, in a private directory and
// under a strict umask.
func TestDownloadedProgramsRun(t *testing.T) {
	testkit.Slow(t)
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

func TestADownloadThatCannotRunIsNotCalledAFailedDownload(t *testing.T) {
	localpg.PretendNoneInstalled(t, reachableDir(t), func(cache string) embedded.BinaryProvider {
		bin := filepath.Join(cache, "entry", "release", "bin")
		must(t, os.MkdirAll(bin, 0o755))
		for _, program := range []string{"postgres", "initdb"} {
			must(t, os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\necho \"libc.so.6: version GLIBC_2.36 not found\" >&2; exit 1"), 0o755))
		}
		return embedded.ProviderFunc(func(context.Context, embedded.BinaryRequest) (*embedded.Installation, error) {
			return &embedded.Installation{Dir: filepath.Dir(bin), Release: func() error { return nil }}, nil
		})
	})
	if err := wantRefusal(t, t.TempDir(), "needs glibc 2.36", "GLIBC_2.36 not found", "apt install postgresql"); strings.Contains(err.Error(), "downloading it failed") {
		t.Error(err)
	}
}
