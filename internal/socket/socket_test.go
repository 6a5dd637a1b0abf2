package socket_test

import (
	"errors"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/nettest"

	"github.com/clienterrors/clienterrors/internal/socket"
)

func pair() (dialled, accepted net.Conn, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, nil, err
	}
	defer listener.Close()
	if dialled, err = net.Dial("tcp", listener.Addr().String()); err != nil {
		return nil, nil, nil, err
	}
	accepted, err = listener.Accept()
	return dialled, socket.Quick(accepted), func() { _, _ = dialled.Close(), accepted.Close() }, err
}

func TestBehavesAsAnyConnection(t *testing.T) {
	nettest.TestConn(t, func() (net.Conn, net.Conn, func(), error) {
		dialled, accepted, stop, err := pair()
		return socket.Quick(dialled), accepted, stop, err
	})
}

// net/http and pgx tell these errors apart.
func TestErrorsAreThoseOfPackageNet(t *testing.T) {
	for want, cause := range map[error]func(peer *net.TCPConn, own net.Conn) error{
		syscall.ECONNRESET:     func(peer *net.TCPConn, _ net.Conn) error { return errors.Join(peer.SetLinger(0), peer.Close()) },
		os.ErrDeadlineExceeded: func(_ *net.TCPConn, own net.Conn) error { return own.SetReadDeadline(time.Now()) },
		net.ErrClosed:          func(_ *net.TCPConn, own net.Conn) error { return own.Close() },
	} {
		peer, own, stop, err := pair()
		if err == nil {
			err = cause(peer.(*net.TCPConn), own)
		}
		if err != nil {
			t.Fatal(err)
		}
		n, err := own.Read(make([]byte, 8))
		if op, ok := errors.AsType[*net.OpError](err); n != 0 || !ok || op.Op != "read" || !errors.Is(err, want) {
			t.Errorf("read %d bytes and %v, want %v", n, err, want)
		}
		stop()
	}
}
