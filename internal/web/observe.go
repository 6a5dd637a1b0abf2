package web

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// observe wraps every request: it gets an id, an answer whatever its handler
// does, and a place in the metrics.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		setRequestID(c.Response(), c.Request())
		if err := Safely(next, c); err != nil {
			s.answerError(c, err)
		}
		s.observeRequest(c, time.Since(start))
		return nil
	}
}

// withRequestID gives the answers of a handler outside a Server their id.
func withRequestID(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setRequestID(w, r)
		next.ServeHTTP(w, r)
	})
}

func setRequestID(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(echo.HeaderXRequestID, requestID(r.Header.Get(echo.HeaderXRequestID)))
}

// Safely calls handler, and returns a panic as an error.
func Safely(handler echo.HandlerFunc, c echo.Context) (err error) {
	defer problem.Recover(&err)
	return handler(c)
}

// requestID keeps a proxy's id if it is a UUID or 32 hex digits, which cannot
// carry text into the log, and otherwise makes one.
func requestID(given string) string {
	if (len(given) == 32 || len(given) == 36) && uuid.Validate(given) == nil {
		return given
	}
	// This takes about half the time and memory of uuid.NewString, and an id is no secret.
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return hex.EncodeToString(id[:])
}

func newRequestHistogram(reg prometheus.Registerer) *prometheus.HistogramVec {
	return promauto.With(reg).NewHistogramVec(prometheus.HistogramOpts{
		Name: "clienterrors_request_duration_seconds", Help: "Time taken to answer, by route pattern and status.",
		Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10},
	}, []string{"route", "code"})
}

// observeRequest labels by the route's pattern, never by the path as sent.
func (s *Server) observeRequest(c echo.Context, took time.Duration) {
	route := c.Path()
	if route == "" {
		route = "unmatched"
	}
	s.requests.WithLabelValues(route, strconv.Itoa(c.Response().Status)).Observe(took.Seconds())
}
