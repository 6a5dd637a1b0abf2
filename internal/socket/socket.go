// Package socket makes reads and writes on a busy connection cheaper.
//
// Go tells its scheduler of each system call, in case that blocks. Calls on a
// socket never do, but a write wakes the reader, who may run first. The scheduler
// takes that for blocking: it passes the work to another thread, and then checks
// on all of them every 20 µs. On Linux this package makes the calls unannounced.
package socket

import (
	"net"
	"syscall"
)

// stream is a TCP or Unix connection. A server looks for CloseWrite.
type stream interface {
	net.Conn
	syscall.Conn
	CloseWrite() error
}
