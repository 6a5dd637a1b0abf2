//go:build linux

package faults

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// cluster is a PostgreSQL of one test's own, which restarts when it dies.
type cluster struct {
	t   *testing.T
	dir string
	// url is for the service, whose role has no more than the privileges that
	// it needs; admin is a superuser's.
	url, admin string
}

func newCluster(t *testing.T) *cluster {
	dir := t.TempDir()
	server, err := localpg.Open(t.Context(), dir, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	testkit.SQL(t, server.URL(), `CREATE ROLE service LOGIN; GRANT USAGE, CREATE ON SCHEMA public TO service`)
	return &cluster{t, dir, strings.Replace(server.URL(), "user=postgres", "user=service", 1), server.URL()}
}

// freeze suspends every process of the server. Each leads a process group of
// its own, so they are found as the children of the first.
func (c *cluster) freeze() (pids []int) {
	text, err := os.ReadFile(filepath.Join(c.dir, "postgres", "postmaster.pid"))
	must(c.t, err)
	first, err := strconv.Atoi(strings.Fields(string(text))[0])
	must(c.t, err)
	c.signal(syscall.SIGSTOP, first)
	apptest.Eventually(c.t, "the server to stop forking", func() bool { return statOf(first)[0] == "T" })
	pids = []int{first}
	all, err := os.ReadDir("/proc")
	must(c.t, err)
	for _, entry := range all {
		pid, _ := strconv.Atoi(entry.Name())
		if stat := statOf(pid); len(stat) > 1 && stat[1] == strconv.Itoa(first) {
			pids = append(pids, pid)
		}
	}
	c.signal(syscall.SIGSTOP, pids...)
	testkit.KillIfAbandoned(c.t, pids...)
	return pids
}

// statOf returns a process's fields from its state on, or none if it is gone.
func statOf(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

func (c *cluster) signal(signal syscall.Signal, pids ...int) {
	for _, pid := range pids {
		if err := syscall.Kill(pid, signal); !errors.Is(err, syscall.ESRCH) {
			must(c.t, err)
		}
	}
}

// A fault makes the database fail until its undo is called.
type fault func(*cluster, *service) (undo func())

func frozen(c *cluster, _ *service) func() {
	pids := c.freeze()
	return func() { c.signal(syscall.SIGCONT, pids...) }
}

// exhausted takes the service's connections, and all others that there are.
func exhausted(c *cluster, s *service) func() {
	s.Signal(syscall.SIGSTOP) // or it would race for them
	defer s.Signal(syscall.SIGCONT)
	c.disconnect()
	var held []*pgconn.PgConn
	for {
		conn, err := pgconn.Connect(c.t.Context(), c.admin)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "53300" {
			break
		}
		must(c.t, err)
		held = append(held, conn)
	}
	return func() {
		for _, conn := range held {
			must(c.t, conn.Close(context.Background()))
		}
	}
}

// readOnly is as after a failover, or a host's answer to a full disk: the
// sessions opened meanwhile stay read-only when it is over.
func readOnly(c *cluster, s *service) func() {
	s.Signal(syscall.SIGSTOP)
	defer s.Signal(syscall.SIGCONT)
	testkit.SQL(c.t, c.admin, `ALTER ROLE service SET default_transaction_read_only = on`)
	c.disconnect()
	return func() { testkit.SQL(c.t, c.admin, `ALTER ROLE service RESET default_transaction_read_only`) }
}

func (c *cluster) disconnect() {
	apptest.Eventually(c.t, "the service's sessions to end", func() bool {
		return len(testkit.SQL(c.t, c.admin, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'service'`)) == 0
	})
}
