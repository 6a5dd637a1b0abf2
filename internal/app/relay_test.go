package app_test

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// relayed returns the URL of a new database behind a relay, which calls serve for each connection.
func relayed(t *testing.T, serve func(service, database net.Conn)) string {
	direct, err := url.Parse(testkit.Database(t))
	apptest.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	query := direct.Query()
	go func() {
		for service, err := listener.Accept(); err == nil; service, err = listener.Accept() {
			go func() {
				defer service.Close()
				if database, err := net.Dial("unix", filepath.Join(query.Get("host"), ".s.PGSQL."+query.Get("port"))); err == nil {
					defer database.Close()
					serve(service, database)
				}
			}()
		}
	}()
	return "postgres://postgres@" + listener.Addr().String() + direct.Path + "?sslmode=disable"
}

// pass copies until from ends. Each piece goes through edit.
func pass(to io.Writer, from io.Reader, edit func(piece []byte) []byte) {
	for piece := make([]byte, 64<<10); ; {
		n, err := from.Read(piece)
		if err != nil {
			return
		}
		_, _ = to.Write(edit(piece[:n]))
	}
}

func TestAPoolerGetsNoCopyDataBeforeItAsks(t *testing.T) {
	t.Parallel()
	var early atomic.Bool
	s := apptest.StartOn(t, relayed(t, func(service, database net.Conn) {
		// A pooler gives each client a process id of its own making.
		go pass(service, database, func(piece []byte) []byte {
			if _, key, found := bytes.Cut(piece, []byte("K\x00\x00\x00\x0c")); found {
				key[0] ^= 0x40
			}
			return piece
		})
		pass(database, service, func(piece []byte) []byte {
			if bytes.Contains(bytes.ToUpper(piece), []byte("FROM STDIN")) && bytes.Contains(piece, []byte("PGCOPY")) {
				early.Store(true)
			}
			return piece
		})
	}))
	s.Report("ada", minimal)
	if s.Settle(); early.Load() {
		t.Error("the rows came with the query")
	}
}

func TestIdleConnectionsToAVanishedServerFailNoReport(t *testing.T) {
	t.Parallel()
	var server atomic.Int64
	s := apptest.StartOn(t, relayed(t, func(service, database net.Conn) {
		own := server.Load()
		go func() { _, _ = io.Copy(service, database) }()
		pass(database, service, func(piece []byte) []byte {
			if server.Load() != own && bytes.Contains(piece, []byte("-- ping")) {
				return nil
			}
			return piece
		})
	}))
	s.Report("ada", minimal)
	server.Add(1)
	time.Sleep(1100 * time.Millisecond) // pgx pings a connection that has been idle for a second
	s.Report("ada", minimal)
}
