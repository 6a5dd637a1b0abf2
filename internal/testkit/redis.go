package testkit

import (
	"net"
	"syscall"
	"testing"
)

// RedisServer is a real Redis on loopback that keeps nothing on disk.
type RedisServer struct {
	// URL stays the same across Stop and Start.
	URL string

	t       testing.TB
	addr    string
	process *Process
}

// Redis starts a server for the length of the test.
func Redis(t testing.TB) *RedisServer {
	t.Helper()
	addr := FreeAddr(t)
	r := &RedisServer{URL: "redis://" + addr, t: t, addr: addr}
	r.Start()
	return r
}

// Start starts the server again, empty, after Stop.
func (r *RedisServer) Start() {
	r.t.Helper()
	host, port, err := net.SplitHostPort(r.addr)
	Must(r.t, err)
	r.process = Start(r.t, nil, Program(r.t, "redis-server"), "--bind", host, "--port", port, "--save", "", "--dir", r.t.TempDir())
	r.process.AwaitListening(r.addr)
}

// Stop kills the server: connections are refused.
func (r *RedisServer) Stop() { r.process.Kill() }

// Freeze suspends the server: connections are taken and never answered.
func (r *RedisServer) Freeze() { r.process.Signal(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (r *RedisServer) Thaw() { r.process.Signal(syscall.SIGCONT) }
