package web

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/share"
)

// An answer takes memory twice: while it is built, and until its reader has taken it.
// Building needs one of a few turns, which also leaves processor time for reports.
// The turn ends when the answer starts to leave, so a slow reader holds up nobody.

const (
	turns          = 4
	turnsPerCaller = 2
	// Requests that wait for a turn hold memory that reports need, so their number is bounded too.
	maxAnswers          = 1024
	maxAnswersPerCaller = 128
	// maxTurnWait leaves some of the Deadline for the work itself.
	maxTurnWait = 5 * time.Second

	turnKey = "turn"
)

var errBusy = problem.New(problem.Unavailable, "Too many answers are being prepared.",
	"Ask for fewer things at once, and try again after Retry-After.")

// answerLimits is what all answers share.
type answerLimits struct {
	underWay atomic.Int64
	callers  *share.Table[string]
	turns    *semaphore.Weighted
	leaving  leavingAnswers
}

func newAnswerLimits() *answerLimits {
	return &answerLimits{callers: share.NewTable[string](turnsPerCaller), turns: semaphore.NewWeighted(turns)}
}

// InTurn bounds the memory and the processor time of handler's answers. The guards
// of this package apply it themselves.
func (s *Server) InTurn(handler UserHandler) UserHandler {
	return func(c echo.Context, who auth.Identity) error {
		limits := s.answers
		ofCaller, callersAnswers := limits.callers.Join(who.UserID)
		defer limits.callers.Leave(who.UserID)
		allAnswers := limits.underWay.Add(1)
		defer limits.underWay.Add(-1)
		if callersAnswers > maxAnswersPerCaller || allAnswers > maxAnswers {
			return errBusy
		}

		w := &turnWriter{ResponseWriter: c.Response().Writer, limits: limits, ofCaller: ofCaller}
		c.Response().Writer = w
		c.Set(turnKey, w)
		defer w.endTurn()
		if err := w.awaitTurn(c.Request().Context()); err != nil {
			return err
		}
		return handler(c, who)
	}
}

// NextTurn waits until a handler that has written part of its answer may build the next part.
func NextTurn(c echo.Context) error {
	return c.Get(turnKey).(*turnWriter).awaitTurn(c.Request().Context())
}

// A turnWriter holds a request's turn until the answer is written to it.
type turnWriter struct {
	http.ResponseWriter
	limits   *answerLimits
	ofCaller *semaphore.Weighted
	hasTurn  atomic.Bool
}

// awaitTurn takes one of the caller's turns first, so that their other requests wait apart from everyone else's.
func (w *turnWriter) awaitTurn(ctx context.Context) error {
	w.endTurn()
	ctx, cancel := context.WithTimeout(ctx, maxTurnWait)
	defer cancel()
	if w.ofCaller.Acquire(ctx, 1) != nil {
		return errBusy
	}
	if w.limits.turns.Acquire(ctx, 1) != nil {
		w.ofCaller.Release(1)
		return errBusy
	}
	w.hasTurn.Store(true)
	return nil
}

func (w *turnWriter) endTurn() {
	if w.hasTurn.Swap(false) {
		w.limits.turns.Release(1)
		w.ofCaller.Release(1)
	}
}

func (w *turnWriter) Write(p []byte) (int, error) {
	leaving := w.limits.leaving.add(w.ResponseWriter, len(p))
	defer w.limits.leaving.remove(leaving)
	w.endTurn()
	n, err := w.ResponseWriter.Write(p)
	if err != nil {
		// The reader has gone or was cut off, which is no failure of the service.
		return n, errors.Join(context.Canceled, err)
	}
	return n, nil
}

// Unwrap lets an http.ResponseController reach the connection.
func (w *turnWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
