package socket

import (
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"unsafe"
)

// Quick returns a connection that behaves as conn does. Waiting, deadlines and
// closing are left to the runtime.
func Quick(conn net.Conn) net.Conn {
	s, ok := conn.(stream)
	if !ok {
		return conn
	}
	raw, err := s.SyscallConn()
	if err != nil {
		return conn
	}
	return &quick{s, newWay("read", syscall.SYS_READ, raw.Read), newWay("write", syscall.SYS_WRITE, raw.Write)}
}

type quick struct {
	stream
	in, out *way
}

func (q *quick) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	q.in.Lock()
	defer q.in.Unlock()
	n, err := q.in.move(q, p)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (q *quick) Write(p []byte) (written int, err error) {
	q.out.Lock()
	defer q.out.Unlock()
	for n := 0; written < len(p) && err == nil; written += n {
		n, err = q.out.move(q, p[written:])
	}
	return written, err
}

// way is one direction of a connection. It holds the call under way, since a
// closure for each would be allocated.
type way struct {
	sync.Mutex
	name string
	// wait makes the call, again whenever the socket is ready, until it is done.
	wait func() error

	data  []byte
	moved uintptr
	errno syscall.Errno
}

func newWay(name string, trap uintptr, whenReady func(func(fd uintptr) (done bool)) error) *way {
	w := &way{name: name}
	call := func(fd uintptr) bool {
		for w.errno = syscall.EINTR; w.errno == syscall.EINTR; {
			w.moved, _, w.errno = syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(&w.data[0])), uintptr(len(w.data)))
		}
		return w.errno != syscall.EAGAIN
	}
	w.wait = func() error { return whenReady(call) }
	return w
}

// move makes one call, and fails with the errors that package net would.
func (w *way) move(conn net.Conn, data []byte) (int, error) {
	w.data = data
	err := w.wait()
	w.data = nil
	if waiting, ok := err.(*net.OpError); ok { //nolint:errorlint // It is never wrapped.
		err = waiting.Err
	} else if w.errno != 0 {
		err = os.NewSyscallError(w.name, w.errno)
	}
	if err != nil {
		return 0, &net.OpError{Op: w.name, Net: conn.LocalAddr().Network(), Source: conn.LocalAddr(), Addr: conn.RemoteAddr(), Err: err}
	}
	return int(w.moved), nil
}
