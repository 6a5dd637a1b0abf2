package localpg

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// Exists reports whether dataDir holds a database, which Open would otherwise create.
func Exists(dataDir string) bool {
	_, err := home{dir: dataDir}.major()
	return !os.IsNotExist(err)
}

// Client prepares one of PostgreSQL's client programs, of the server's own
// version, to connect to it. It runs as the caller, whose files it reads and
// writes. ctx bounds the search for it alone.
func (s *Server) Client(ctx context.Context, name string, args ...string) (*exec.Cmd, error) {
	major, err := s.home.major()
	if err != nil {
		return nil, err
	}
	bin, err := s.programs(ctx, major)
	if err != nil {
		return nil, err
	}
	// A directory on PATH may hold links to the server's programs alone.
	server, err := filepath.EvalSymlinks(filepath.Join(bin, "postgres"))
	if err != nil {
		return nil, err
	}
	if name == "pg_restore" { // it alone ignores PGDATABASE
		args = append([]string{"--dbname", database}, args...)
	}
	cmd := exec.Command(filepath.Join(filepath.Dir(server), name), args...)
	cmd.Env = append(os.Environ(), "PGHOST="+s.address.host, "PGPORT="+port, "PGUSER="+superuser, "PGDATABASE="+database)
	return cmd, nil
}
