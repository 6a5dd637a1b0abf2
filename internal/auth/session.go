package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

const (
	// How long the app's yes and no are believed.
	signedInFor  = 30 * time.Second
	signedOutFor = 5 * time.Second
	// knownFor is how long a session that was good is checked again even while
	// bad ones have used up the budget.
	knownFor    = time.Hour
	maxSessions = 50_000
)

var errTooManyRefused = ErrUnavailable.Because(errors.New("CLIENTERRORS_SESSION_URL was not asked: too many of its last answers signed nobody in"))

// sessions asks the app who a caller is, and remembers the answers.
type sessions struct {
	app     *provider
	field   string
	now     func() time.Time
	answers *otter.Cache[sessionKey, answer]
	flight  singleflight.Group
	slots   *semaphore.Weighted
	budget  *budget

	// hinted holds the hints that have been logged.
	hinted sync.Map
}

// sessionKey is a digest of all that the app is sent of a credential.
type sessionKey [sha256.Size]byte

// answer has no user when the app said no.
type answer struct {
	user  string
	until time.Time
}

func newSessions(cfg Config) *sessions {
	return &sessions{
		app: newProvider("CLIENTERRORS_SESSION_URL", cfg.SessionURL, cfg.Log), field: cfg.SessionUserField, now: cfg.Now,
		slots: semaphore.NewWeighted(maxProviderCalls), budget: newBudget(cfg.Now),
		answers: otter.Must(&otter.Options[sessionKey, answer]{
			MaximumSize: maxSessions,
			ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[sessionKey, answer]) time.Duration {
				if e.Value.user == "" {
					return signedOutFor
				}
				return knownFor
			}),
		}),
	}
}

// identify makes one call for any number of concurrent requests, and calls
// sender only if it has to make one.
func (s *sessions) identify(cred credential, sender func() string) (Identity, error) {
	name, value := cred.header()
	key := sessionKey(sha256.Sum256([]byte(name + value)))
	got, _ := s.answers.GetIfPresent(key)
	if !s.now().Before(got.until) {
		shared, err, _ := s.flight.Do(string(key[:]), func() (any, error) { return s.renew(key, cred, sender()) })
		if err != nil {
			return Identity{}, err
		}
		got, _ = shared.(answer)
	}
	if got.user == "" {
		return Identity{}, errSignedOut
	}
	return Identity{UserID: got.user}, nil
}

func (s *sessions) renew(key sessionKey, cred credential, sender string) (answer, error) {
	last, _ := s.answers.GetIfPresent(key)
	if s.now().Before(last.until) {
		return last, nil
	}
	// No caller's context: the first to hang up must not fail the others.
	ctx, cancel := context.WithTimeout(context.Background(), providerTimeout)
	defer cancel()
	known := last.user != ""
	if !known && !s.budget.allows(sender) {
		return answer{}, errTooManyRefused
	}
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return answer{}, s.app.note(err)
	}
	defer s.slots.Release(1)
	if !known && !s.budget.allows(sender) { // spent during the wait
		return answer{}, errTooManyRefused
	}

	user, err := s.whoAmI(ctx, cred)
	believeFor := signedInFor
	if user == "" {
		believeFor = signedOutFor
		if !known {
			s.budget.charge(sender)
		}
	}
	if err = s.app.note(err); err != nil {
		s.answers.Invalidate(key) // its retries are rationed like anyone's
		return answer{}, err
	}
	got := answer{user, s.now().Add(believeFor)}
	s.answers.Set(key, got)
	return got, nil
}
