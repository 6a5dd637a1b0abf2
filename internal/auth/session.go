package auth

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// The app's answer is believed for signedInFor if it names a user, and otherwise for signedOutFor.
	signedInFor  = 30 * time.Second
	signedOutFor = 5 * time.Second
	// knownFor is how long a session that was good is checked again even while
	// bad ones have used up the budget.
	knownFor          = time.Hour
	sessionCacheBytes = 24 << 20

	// The app may end a cookie as soon as it is asked about it, so its answer, which
	// holds the new cookie, must not be given up. A request waits cookieWait for it,
	// which leaves time for the write. The call goes on for cookieCallTimeout, and
	// the session's next request, such as an SDK's retry, gets the late answer.
	cookieWait        = 7 * time.Second
	cookieCallTimeout = 30 * time.Second
)

var errTooManyRefused = ErrUnavailable.Because(errors.New("CLIENTERRORS_SESSION_URL was not asked: too many of its last answers signed nobody in"))

// sessions asks the app who a caller is, and remembers the answers.
type sessions struct {
	app       *provider
	userField string
	cookie    string
	now       func() time.Time
	wait      time.Duration // cookieWait, but for tests
	answers   *otter.Cache[sessionKey, answer]
	flight    singleflight.Group
	slots     *semaphore.Weighted
	budget    *budget
	// running counts the slots that are taken.
	running atomic.Int64
	// spare rations the calls for requests that can do without an answer.
	spare *rate.Limiter

	// hinted holds the hints that have been logged.
	hinted sync.Map
}

// An answer is what the app said about a session. Its identity is empty if the app named no user.
type answer struct {
	identity Identity
	rotation rotation
	until    time.Time
}

func (a answer) signedIn() bool { return a.identity.UserID != "" }

func newSessions(cfg Config) *sessions {
	return &sessions{
		app: newProvider("CLIENTERRORS_SESSION_URL", cfg.SessionURL, cfg.Log), userField: cfg.SessionUserField, cookie: cfg.Cookie,
		now: cfg.Now, wait: cookieWait, slots: semaphore.NewWeighted(maxProviderCalls), budget: newBudget(cfg.Now),
		spare: rate.NewLimiter(spareCalls, spareCallsBurst),
		answers: otter.Must(&otter.Options[sessionKey, answer]{
			MaximumWeight: sessionCacheBytes,
			Weigher:       func(_ sessionKey, a answer) uint32 { return cacheWeight(a.identity, a.rotation.setCookies...) },
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[sessionKey, answer]) time.Duration {
				if e.Value.signedIn() {
					return knownFor
				}
				return signedOutFor
			}),
		}),
	}
}

// identify returns the session's user, and the Set-Cookie lines that the browser
// must get, which may come with an error too. Concurrent requests with one session
// share a call to the app. clientAddr is called only if there has to be one.
func (s *sessions) identify(cred credential, arrived time.Time, clientAddr func() string) (_ Identity, setCookies []string, err error) {
	key, madeTheCall := cred.key(), false
	got, _ := s.answers.GetIfPresent(key)
	if !s.now().Before(got.until) {
		got, madeTheCall, err = s.await(key, cred, clientAddr(), arrived.Add(s.wait))
	}
	if madeTheCall || s.mayRepeatCookies(key, got) {
		setCookies = got.rotation.setCookies
	}
	if err == nil && !got.signedIn() {
		err = errSignedOut
	}
	return got.identity, setCookies, err
}

// await starts the session's call to the app, or joins the one under way, and waits
// for it until the deadline. The call goes on after that.
func (s *sessions) await(key sessionKey, cred credential, clientAddr string, deadline time.Time) (_ answer, madeTheCall bool, _ error) {
	var asked bool // may be read only once the call has ended
	call := s.flight.DoChan(string(key[:]), func() (_ any, err error) {
		defer problem.Recover(&err)
		last, _ := s.answers.GetIfPresent(key)
		if s.now().Before(last.until) {
			return last, nil // another call has just ended
		}
		asked = true
		return s.ask(key, cred, clientAddr, last.signedIn())
	})
	select {
	case result := <-call:
		got, _ := result.Val.(answer)
		return got, asked, result.Err
	case <-time.After(time.Until(deadline)):
		return answer{}, false, s.app.note(context.DeadlineExceeded)
	}
}

// mayRepeatCookies reports whether the cookies of an answer may also go to other
// requests that bring the same old cookie, as the first response may have been lost.
func (s *sessions) mayRepeatCookies(key sessionKey, got answer) bool {
	// Strangers can share a cookie that names no user, such as "undefined". They must not share a new session.
	if !got.signedIn() || got.rotation.setCookies == nil {
		return false
	}
	// A late request must not take the browser back to a cookie that has since been replaced or ended.
	next := got.rotation.next
	later, seen := s.answers.GetIfPresent(next)
	replaced := later.rotation.setCookies != nil && later.rotation.next != next
	return !seen || next == key || later.signedIn() && !replaced
}

// ask calls the app, within the budget, and remembers its answer. known says that the session was good before.
func (s *sessions) ask(key sessionKey, cred credential, clientAddr string, known bool) (answer, error) {
	// The call has a context of its own, so that the first caller to hang up does not fail the others.
	ctx, cancel := context.WithTimeout(context.Background(), providerTimeout)
	defer cancel()
	if !known && !s.budget.allows(clientAddr) {
		return answer{}, errTooManyRefused
	}
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return answer{}, s.app.note(err)
	}
	defer s.slots.Release(1)
	s.running.Add(1)
	defer s.running.Add(-1)
	if !known && !s.budget.allows(clientAddr) { // the budget was spent during the wait
		return answer{}, errTooManyRefused
	}

	if cred.fromCookie {
		ctx, cancel = context.WithTimeout(context.Background(), cookieCallTimeout)
		defer cancel()
	}
	got, err := s.whoAmI(ctx, cred)
	got.until = s.now().Add(signedInFor)
	if !got.signedIn() {
		got.until = s.now().Add(signedOutFor)
		if !known {
			s.budget.charge(clientAddr)
		}
	}
	if err = s.app.note(err); err != nil {
		s.answers.Invalidate(key) // so that its retries are rationed like anyone's
		return got, err
	}
	s.answers.Set(key, got)
	return got, nil
}
