package intake

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// observe wraps every request: it gets an id, an answer whatever its handler
// does, and a place in the metrics.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		setRequestID(c.Response(), c.Request())
		if err := safely(next, c); err != nil {
			s.answerError(c, err)
		}
		s.metrics.observeRequest(c, time.Since(start))
		return nil
	}
}

// WithRequestID gives the answers of a handler outside a Server their id.
func WithRequestID(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setRequestID(w, r)
		next.ServeHTTP(w, r)
	})
}

func setRequestID(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(echo.HeaderXRequestID, requestID(r.Header.Get(echo.HeaderXRequestID)))
}

func safely(handler echo.HandlerFunc, c echo.Context) (err error) {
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
