package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"syscall"
)

var errNoAnswer = errors.New("the receiver did not answer in time")

// safeCause says why a receiver could not be reached, in words of our own. A library's error
// may quote a URL, a host or an address, and a server's reply may quote the message.
func safeCause(err error) error {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return fmt.Errorf("the mail server answered %d", reply.Code)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	network, _ := errors.AsType[net.Error](err)
	switch {
	case hasType[*net.DNSError](err):
		return errors.New("the receiver's host name could not be resolved")
	case hasType[*tls.CertificateVerificationError](err):
		return errors.New("the receiver's TLS certificate is not trusted, has expired or is for another host")
	case hasType[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the receiver does not speak TLS on that port")
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case network != nil && network.Timeout():
		return errNoAnswer
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the receiver closed the connection")
	}
	return errors.New("the exchange with the receiver failed")
}

func hasType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
