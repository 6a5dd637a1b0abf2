//go:build linux

package faults

import (
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestTheDatabaseFails(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fault{"frozen": frozen, "exhausted": exhausted, "read-only": readOnly} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newCluster(t)
			s := serve(t, db.url)
			inflict := func() (undo func()) {
				undo = sync.OnceFunc(fault(db, s))
				t.Cleanup(undo)
				return undo
			}

			// With no report to fail, the service still finds out.
			undo := inflict()
			s.awaitHealth("UNKNOWN")
			undo()
			s.awaitHealth("UP")

			l := s.load(anAnswer, 50*time.Millisecond)
			undo = inflict()
			l.awaitFailure()
			// Longer than a failed write is remembered, and than any request's deadline.
			for end := time.Now().Add(12 * time.Second); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
				if health, alive := s.get("/health"), s.get("/livez"); health.status != http.StatusServiceUnavailable || alive.status != http.StatusOK {
					t.Fatalf("while writes fail, /health is %s and /livez %s", health, alive)
				}
			}
			if ready := s.get("/readyz"); ready.status != http.StatusServiceUnavailable {
				t.Errorf("/readyz is %s", ready)
			}
			undo()
			l.finish(db.admin)
		})
	}
}

func TestTheDatabaseCrashes(t *testing.T) {
	t.Parallel()
	db := newCluster(t)
	l := serve(t, db.url).load(anAnswer, 5*time.Millisecond)
	for range 3 {
		failed := l.failed.Load()
		db.signal(syscall.SIGKILL, db.freeze()...)
		if l.awaitProgress(); l.failed.Load() == failed {
			t.Error("the crash failed no report")
		}
	}
	l.finish(db.admin)
}

func TestStoppingWithAFrozenDatabase(t *testing.T) {
	t.Parallel()
	db := newCluster(t)
	s := serve(t, db.url)
	l := s.load(anything, 50*time.Millisecond)
	thaw := sync.OnceFunc(frozen(db, s))
	t.Cleanup(thaw)
	s.awaitHealth("UNKNOWN")
	s.terminate()
	thaw()
	s.start()
	l.finish(db.admin)
}

func TestStoppingWithTheBuiltInDatabaseFrozen(t *testing.T) {
	t.Parallel()
	db := &cluster{t: t, dir: t.TempDir()}
	s := serve(t, "", "--data-dir", db.dir)
	pids := db.freeze()
	defer db.signal(syscall.SIGKILL, pids...)
	s.awaitHealth("UNKNOWN")
	s.terminate()
}
