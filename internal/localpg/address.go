package localpg

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	hasProcFS = runtime.GOOS == "linux"

	superuser  = "postgres"
	database   = "postgres"
	port       = "5432"
	socketFile = ".s.PGSQL." + port
	// maxSocketPath is macOS's limit; Linux allows 107 bytes.
	maxSocketPath = 103
)

// address is how clients reach the socket, which lies in the cluster's own
// directory: only its owner and root can enter that, so there is no password.
type address struct {
	host    string
	release func() error
}

// newAddress names dir itself, or an alias of it where its path is too long for
// a socket or holds a comma, which clients take for a list of hosts.
func newAddress(dir string) (*address, error) {
	if len(filepath.Join(dir, socketFile)) <= maxSocketPath && !strings.Contains(dir, ",") {
		return &address{dir, func() error { return nil }}, nil
	}
	if hasProcFS {
		f, err := os.Open(dir)
		if err != nil {
			return nil, err
		}
		return &address{fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), f.Fd()), f.Close}, nil
	}
	temp, err := os.MkdirTemp("/tmp", "clienterrors-")
	if err != nil {
		return nil, err
	}
	link := filepath.Join(temp, "postgres")
	if err := os.Symlink(dir, link); err != nil {
		return nil, errors.Join(err, os.Remove(temp))
	}
	return &address{link, func() error { return os.RemoveAll(temp) }}, nil
}

func (a *address) url() string {
	query := url.Values{"host": {a.host}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}
	return "postgres:///" + database + "?" + strings.ReplaceAll(query.Encode(), "+", "%20") // libpq takes "+" literally
}
