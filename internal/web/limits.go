package web

import (
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// Past maxConnections, new connections wait in the kernel's queue.
	maxConnections = 12_000
	// Past maxIdleConnections, each answer tells the client that its connection ends.
	// Closing an idle connection instead could cut a request that is on its way.
	maxIdleConnections = 2048

	// A request under way is taken to need requestOverhead, plus twice the bytes
	// that it has sent. Only its first meteredBytes count, which cover the largest
	// header and a small body: handlers keep their own budgets for large bodies.
	requestOverhead = 12 << 10
	meteredBytes    = 96 << 10

	// requestBudget bounds the memory of all requests under way. Those that have
	// sent more than ordinaryBytes are refused first, at largeRequestBudget, so
	// that they cannot crowd out ordinary reports.
	requestBudget      = 96 << 20
	largeRequestBudget = 48 << 20
	ordinaryBytes      = 8 << 10

	// sendBuffer bounds what the kernel holds for a slow reader. It would grow to megabytes.
	sendBuffer = 128 << 10

	// lingerTime is how long a refused client may go on sending before it is cut off.
	lingerTime = time.Second
	// drainGrace is how long open connections may still bring a request at shutdown.
	drainGrace = time.Second
)

var errOverloaded = problem.New(problem.Unavailable, "Too many requests are under way.", "Send it again after Retry-After.")

// limits bounds the connections of a listener and the memory of their requests.
// It works on connections because net/http reads a header before any handler runs.
type limits struct {
	open     chan struct{}
	idle     atomic.Int64
	reserved atomic.Int64
	draining atomic.Bool
	refusals prometheus.Counter
}

func newLimits(reg prometheus.Registerer) *limits {
	metrics := promauto.With(reg)
	l := &limits{
		open: make(chan struct{}, maxConnections),
		refusals: metrics.NewCounter(prometheus.CounterOpts{
			Name: "clienterrors_overload_refusals_total", Help: "Requests answered 503 because those under way had used up their memory.",
		}),
	}
	metrics.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "clienterrors_connections", Help: "Open connections of clients.",
	}, func() float64 { return float64(len(l.open)) })
	return l
}

func (l *limits) listen(listener net.Listener) net.Listener {
	return &limitedListener{listener, l}
}

type limitedListener struct {
	net.Listener
	limits *limits
}

func (l *limitedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.limits.open <- struct{}{}
	metered := &meteredConn{TCPConn: conn.(*net.TCPConn), limits: l.limits}
	_ = metered.SetWriteBuffer(sendBuffer) // It fails only if the client has gone.
	return metered, nil
}

// track is the server's ConnState hook. It gives back what a request or a connection held.
func (l *limits) track(conn net.Conn, state http.ConnState) {
	c := conn.(*meteredConn)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state == http.StateIdle {
		l.idle.Add(-1)
	}
	switch c.state = state; state {
	case http.StateIdle:
		l.idle.Add(1)
		c.release()
	case http.StateClosed, http.StateHijacked:
		c.release()
		<-l.open
	default:
	}
}

// drain lets busy connections end themselves, each after one more answer. Shutdown
// alone would close them between two requests, and so cut those that are on their way.
func (l *limits) drain() {
	l.draining.Store(true)
	for end := time.Now().Add(drainGrace); len(l.open) > 0 && time.Now().Before(end); {
		time.Sleep(drainGrace / 100)
	}
}

// limitKeepAlive is the middleware that ends a connection with its answer, when too
// many are idle or the server is stopping.
func (l *limits) limitKeepAlive(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if l.idle.Load() >= maxIdleConnections || l.draining.Load() {
			c.Response().Header().Set(echo.HeaderConnection, "close")
		}
		return next(c)
	}
}
