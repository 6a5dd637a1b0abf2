package localpg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	anyMajor    = 0
	oldestMajor = 14
	newestMajor = 18
)

// installPatterns are where packages put the server's programs, often off PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin",         // Debian, Ubuntu
	"/usr/pgsql-*/bin",                  // Red Hat
	"/usr/libexec/postgresql*",          // Alpine
	"/opt/homebrew/opt/postgresql*/bin", // Homebrew
	"/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
	"/usr/local/pgsql/bin",
	"/usr/local/bin",
	"/usr/bin",
}

// downloads are the releases whose checksums the provider pins.
var downloads = map[int]embedded.PostgresVersion{15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18}

// provider is a variable so that tests can point it at a local server.
var provider = func(cache string) embedded.BinaryProvider { return embedded.DownloadProvider{CacheDir: cache} }

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// programs returns the directory of postgres and initdb: of that major version,
// or the newest installed for anyMajor. Where none is installed, it downloads one.
func (s *Server) programs(ctx context.Context, major int) (string, error) {
	if bin := s.home.owner.installed(ctx, major); bin != "" {
		return bin, nil
	}
	bin, err := s.download(ctx, major)
	switch {
	case err == nil:
		return bin, nil
	case major == anyMajor:
		return "", fmt.Errorf("PostgreSQL %d or later is not installed, and %w. "+
			"Install it (apt install postgresql, brew install postgresql), or set CLIENTERRORS_DATABASE_URL", oldestMajor, err)
	default:
		return "", fmt.Errorf("the data was written by PostgreSQL %d, which is not installed, and %w. "+
			"The data is untouched: install PostgreSQL %[1]d, then see docs/database.md to move to a newer version", major, err)
	}
}

func (a account) installed(ctx context.Context, major int) (best string) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
		dirs = append(dirs, matches...)
	}
	newest := oldestMajor - 1
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) }) {
		switch found, err := a.version(ctx, dir); {
		case err != nil:
		case found == major:
			return dir
		case major == anyMajor && found > newest:
			best, newest = dir, found
		}
	}
	return best
}

// version is the major version of the server in dir, if the account can run it.
func (a account) version(ctx context.Context, dir string) (int, error) {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return 0, err
	}
	out, err := a.command(ctx, filepath.Join(dir, "postgres"), "--version").CombinedOutput()
	match := versionLine.FindSubmatch(out)
	if match == nil {
		return 0, errors.Join(fmt.Errorf("postgres in %s does not run: %s", dir, lastLines(out)), err)
	}
	return strconv.Atoi(string(match[1]))
}

// download returns the directory of a downloaded copy that runs. Its error completes a sentence of programs.
func (s *Server) download(ctx context.Context, major int) (string, error) {
	if major == anyMajor {
		major = newestMajor
	}
	release, ok := downloads[major]
	if !ok {
		return "", errors.New("no download of that version is known")
	}
	cache := s.home.cacheDir()
	s.log.Info("PostgreSQL is not installed; using a downloaded copy", "version", release, "dir", cache)
	got, err := provider(cache).Acquire(ctx, embedded.BinaryRequest{Version: release, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", fmt.Errorf("downloading it failed: %w", err)
	}
	// The lease only guards against pruning, which nothing does to this cache.
	if err := errors.Join(got.Release(), openToAll(filepath.Dir(got.Dir))); err != nil {
		return "", fmt.Errorf("the downloaded copy cannot be made readable: %w", err)
	}
	bin := filepath.Join(got.Dir, "bin")
	if _, err = s.home.owner.version(ctx, bin); err != nil {
		return "", fmt.Errorf("the downloaded copy cannot run on this system (on Linux it needs glibc 2.36 or later): %w", err)
	}
	return bin, nil
}

// openToAll is chmod -R go+rX. The provider unpacks into a private directory and
// under the umask, but the server may run as another account.
func openToAll(dir string) error {
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return err
		}
		owners := info.Mode() & 0o500
		return os.Chmod(path, info.Mode()|owners>>3|owners>>6)
	})
}

// rootCache can be reached by the server's account, as root's home cannot.
var rootCache = "/var/cache"

// cacheDir is where downloads are kept: in the data directory only for a user
// who has no cache of their own, as under systemd.
func (h home) cacheDir() string {
	base, err := os.UserCacheDir()
	if h.owner.other != nil {
		base, err = rootCache, nil
	}
	dir := filepath.Join(base, "clienterrors")
	if err != nil || os.MkdirAll(dir, 0o700) != nil || os.Chmod(dir, 0o755) != nil {
		return h.path("programs")
	}
	return dir
}
