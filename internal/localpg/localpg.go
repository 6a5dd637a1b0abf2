// Package localpg runs the built-in PostgreSQL: a real server under the data
// directory, on a private Unix socket and no TCP port.
//
// Any number of processes may open one data directory. The first starts the
// server, each restarts it if it dies, and it stops when the last has gone,
// whether by Close or by kill -9.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/clienterrors/clienterrors/internal/wait"
)

const (
	// startTimeout covers a download, initdb and crash recovery.
	startTimeout = 5 * time.Minute
	// stopTimeout covers the checkpoint of a clean shutdown.
	stopTimeout = time.Minute
	// watchEvery is how soon a dead server is noticed.
	watchEvery = 200 * time.Millisecond
	// restartPause follows a restart that failed.
	restartPause = 2 * time.Second
)

// Server is one process's use of the built-in PostgreSQL.
type Server struct {
	home    home
	log     *slog.Logger
	address *address
	lease   *os.File
	// scratch is set if the data need not survive a crash of the machine.
	scratch bool
	// major is the version that makes a new database, or anyMajor for the newest installed.
	major int

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
	closeOnce    sync.Once
}

// DefaultDir is the platform's usual place for the data directory.
func DefaultDir() string {
	const name = "clienterrors"
	userHome, err := os.UserHomeDir()
	switch {
	case err != nil || os.Geteuid() == 0:
		return filepath.Join("/var/lib", name)
	case runtime.GOOS == "darwin":
		return filepath.Join(userHome, "Library", "Application Support", name)
	case filepath.IsAbs(os.Getenv("XDG_DATA_HOME")):
		return filepath.Join(os.Getenv("XDG_DATA_HOME"), name)
	default:
		return filepath.Join(userHome, ".local", "share", name)
	}
}

// Open starts the server under dataDir, or joins the one that runs there, and
// returns once it takes connections. ctx bounds the start alone.
//
// It unsets the process's PG* variables. They are meant for some other server,
// yet every client reads them, and no URL overrides them all.
func Open(ctx context.Context, dataDir string, log *slog.Logger) (*Server, error) {
	return (&Server{log: log}).open(ctx, dataDir)
}

// OpenScratch is Open for throwaway data, as in tests. The server never waits
// for the disk, so it starts and commits several times faster. It has the
// major version in CLIENTERRORS_TEST_POSTGRES, if that is set.
func OpenScratch(ctx context.Context, dataDir string, log *slog.Logger) (*Server, error) {
	major, _ := strconv.Atoi(os.Getenv("CLIENTERRORS_TEST_POSTGRES"))
	return (&Server{log: log, scratch: true, major: major}).open(ctx, dataDir)
}

func (s *Server) open(ctx context.Context, dataDir string) (*Server, error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			_ = os.Unsetenv(name)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	if err := s.join(ctx, dataDir); err != nil {
		return nil, fmt.Errorf("the built-in database in %s (CLIENTERRORS_DATA_DIR): %w", dataDir, errors.Join(s.home.explainFullDisk(err), s.leave()))
	}
	ctx, s.stopWatching = context.WithCancel(context.WithoutCancel(ctx))
	s.watching.Go(func() { s.watch(ctx) })
	return s, nil
}

// URL is the connection string. It holds no secret, and is good until Close.
func (s *Server) URL() string { return s.address.url() }

// Close ends this use of the server. If no other process uses it, Close
// returns once it has shut down.
func (s *Server) Close() (err error) {
	s.closeOnce.Do(func() {
		s.stopWatching()
		s.watching.Wait()
		err = s.leave()
	})
	return err
}

func (s *Server) join(ctx context.Context, dataDir string) (err error) {
	if s.home, err = openHome(dataDir); err != nil {
		return err
	}
	return s.home.atGate(ctx, func() error {
		if err := s.home.awaitStopIfUnused(ctx); err != nil {
			return err
		}
		if s.lease, err = s.home.lease(); err != nil {
			return err
		}
		if err := s.create(ctx); err != nil {
			return err
		}
		if s.address, err = newAddress(s.home.cluster()); err != nil {
			return err
		}
		return s.bringUp(ctx)
	})
}

func (s *Server) leave() error {
	if s.lease == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	// At the gate, so that nobody joins a server that is about to stop.
	err := s.home.atGate(ctx, s.lease.Close)
	if err != nil {
		_ = s.lease.Close() // the gate was not to be had; leave all the same
	}
	if s.address != nil {
		err = errors.Join(err, s.address.release())
	}
	return errors.Join(err, s.home.awaitStopIfUnused(ctx))
}

// watch restarts the server whenever it is found dead.
func (s *Server) watch(ctx context.Context) {
	for wait.For(ctx, watchEvery) == nil {
		if running, err := s.home.running(); running || err != nil {
			continue
		}
		s.log.Warn("the built-in PostgreSQL has stopped; starting it again", "log", s.home.logFile())
		if err := s.restart(ctx); err != nil && ctx.Err() == nil {
			s.log.Error("the built-in PostgreSQL did not start", "cause", err)
			_ = wait.For(ctx, restartPause) // the loop's condition sees a cancellation
		}
	}
}

func (s *Server) restart(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return s.home.explainFullDisk(s.home.atGate(ctx, func() error { return s.bringUp(ctx) }))
}
