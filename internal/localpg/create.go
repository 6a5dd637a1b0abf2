package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// tuning is appended to a new cluster's postgresql.conf, where an operator can change it.
const tuning = `
# clienterrors: heavy batched inserts on a small machine. Commits stay durable.
shared_buffers = 128MB
wal_buffers = 16MB
min_wal_size = 256MB
max_wal_size = 1GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
`

// major is the PostgreSQL version that wrote the cluster.
func (h home) major() (int, error) {
	text, err := os.ReadFile(filepath.Join(h.cluster(), "PG_VERSION"))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(text)))
}

// create makes the cluster unless it exists. It appears whole or not at all.
func (s *Server) create(ctx context.Context) error {
	if _, err := s.home.major(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if entries, _ := os.ReadDir(s.home.cluster()); len(entries) > 0 {
		return fmt.Errorf("%s holds files, but no database: move it away, or choose another data directory", s.home.cluster())
	}
	bin, err := s.programs(ctx, s.major)
	if err != nil {
		return err
	}
	s.log.Info("creating the built-in PostgreSQL", "dir", s.home.cluster(), "programs", bin)

	// Drafts are left by a start that was killed, and never held a report.
	const draftPrefix = "postgres.draft-"
	entries, _ := os.ReadDir(s.home.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			_ = os.RemoveAll(s.home.path(entry.Name())) // its initdb may still be writing; it then fails by itself
		}
	}
	draft, err := os.MkdirTemp(s.home.dir, draftPrefix)
	if err != nil {
		return err
	}
	if err := s.initdb(ctx, bin, draft); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	_ = os.Remove(s.home.cluster()) // an empty directory, if anything; Rename reports the rest
	if err := os.Rename(draft, s.home.cluster()); err != nil {
		return err
	}
	parent, err := os.Open(s.home.dir)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

func (s *Server) initdb(ctx context.Context, bin, draft string) error {
	h := s.home
	dir, err := h.open(draft, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer dir.Close()

	cmd := h.owner.command(ctx, filepath.Join(bin, "initdb"), "--username", superuser,
		"--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject", "--no-instructions")
	cmd.Args = append(cmd.Args, "--pgdata", h.owner.handDir(cmd, dir))
	if s.scratch {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("initdb: %w: %s", err, lastLines(out)))
	}
	conf, err := h.open(filepath.Join(draft, "postgresql.conf"), os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = conf.WriteString(tuning)
	return errors.Join(err, conf.Sync(), conf.Close())
}

// lastLines is the end of a program's output, where its reason for failing is.
func lastLines(out []byte) string {
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return strings.Join(lines[max(0, len(lines)-4):], "; ")
}
