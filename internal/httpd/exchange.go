package httpd

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// exchange shows one request of fasthttp's as a Request and its ResponseWriter.
// fasthttp's own adaptor would read each body whole, before anyone is signed in.
type exchange struct {
	fast *fasthttp.RequestCtx
	conn *conn

	request http.Request
	body    body
	in, out http.Header
	// values holds the header's, so that they need no slice each.
	values   []string
	answered bool
}

var exchanges = sync.Pool{New: func() any { return &exchange{in: http.Header{}, out: http.Header{}} }}

func newExchange(fast *fasthttp.RequestCtx) *exchange {
	x := exchanges.Get().(*exchange)
	x.fast, x.conn = fast, fast.Conn().(*conn)
	return x
}

func (x *exchange) finish() {
	x.WriteHeader(http.StatusOK)
	x.conn.stillSending.Store(!x.body.whole)
	// fasthttp reads past the rest of a body, to keep the connection, if that is known to be short.
	sized := x.request.URL != nil && x.request.ContentLength != chunked
	if !x.body.whole && !sized {
		x.fast.SetConnectionClose()
	}

	// What holds a URL and a header only grows, with each field of each request and of
	// a chunked body's trailer. So it is used again only for maxHeader bytes of them.
	const urlCopies, perField = 4, 64
	header := &x.fast.Request.Header
	x.conn.reuse -= urlCopies*len(header.RequestURI()) + len(header.RawHeaders()) + perField*len(x.values)
	if x.conn.reuse < 0 || !sized {
		*x.fast.URI() = fasthttp.URI{}
		*header, x.conn.reuse = fasthttp.RequestHeader{}, maxHeader
		return
	}
	clear(x.in)
	clear(x.out)
	clear(x.values)
	*x = exchange{in: x.in, out: x.out, values: x.values[:0]}
	exchanges.Put(x)
}

func (x *exchange) readRequest() (r *http.Request, err error) {
	header := &x.fast.Request.Header
	// fasthttp uses its bytes again, so they are copied, all into one allocation.
	var copies strings.Builder
	copies.Grow(len(header.RawHeaders()) + len(header.Method()) + len(header.RequestURI()) + len(header.Host()))
	text := func(b []byte) string {
		copies.Write(b)
		return copies.String()[copies.Len()-len(b):]
	}

	r = &x.request
	r.Method, r.RequestURI, r.RemoteAddr = text(header.Method()), text(header.RequestURI()), x.conn.remote
	r.Header, r.Body, r.Host = x.in, &x.body, text(header.Host())
	// This gives the fields as they were sent, where All would rewrite the cookies.
	for name, value := range header.AllInOrder() {
		name := text(name)
		x.values = append(x.values, text(value))
		n := len(x.values)
		if earlier := x.in[name]; earlier != nil {
			x.in[name] = append(earlier, x.values[n-1])
		} else {
			x.in[name] = x.values[n-1 : n : n]
		}
	}
	if header.ContentLength() == chunked {
		r.ContentLength = chunked
	} else if x.in[fasthttp.HeaderTransferEncoding] != nil {
		return nil, fasthttp.ErrUnsupportedTransferEncoding // it takes "identity" for no body
	} else if declared := x.in[fasthttp.HeaderContentLength]; declared != nil {
		r.ContentLength, _ = strconv.ParseInt(declared[0], 10, 64) // fasthttp has checked it
	}
	x.body = body{conn: x.conn, stream: x.fast.RequestBodyStream(), left: r.ContentLength, whole: r.ContentLength == 0}
	r.URL, err = url.ParseRequestURI(r.RequestURI)
	return r, err
}

func (x *exchange) Header() http.Header { return x.out }

func (x *exchange) WriteHeader(status int) {
	if x.answered {
		return
	}
	x.answered = true
	x.fast.SetStatusCode(status)
	for name, values := range x.out {
		for _, value := range values {
			x.fast.Response.Header.Add(name, value)
		}
	}
}

func (x *exchange) Write(p []byte) (int, error) {
	x.WriteHeader(http.StatusOK)
	return x.fast.Write(p)
}

// SetReadDeadline is for http.ResponseController.
func (x *exchange) SetReadDeadline(deadline time.Time) error { return x.conn.SetReadDeadline(deadline) }

// Arrival returns when the first byte came of the request that a Server gave w for.
func Arrival(w http.ResponseWriter) time.Time { return w.(*exchange).conn.arrival }

func (x *exchange) discardAnswer() {
	x.fast.Response.Reset()
	clear(x.out)
	x.answered = false
}
