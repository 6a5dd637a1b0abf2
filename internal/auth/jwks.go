package auth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	// keysFreshFor is how long keys are used before they are fetched again, and
	// keysUsableFor how long they serve while that fails.
	keysFreshFor  = 5 * time.Minute
	keysUsableFor = 24 * time.Hour
	// However many tokens name unknown keys, fetches come no faster than this.
	fetchEvery = 5 * time.Second
	fetchBurst = 3
)

// jwks follows the identity provider's public keys.
type jwks struct {
	provider *provider
	now      func() time.Time
	budget   *rate.Limiter
	flight   singleflight.Group
	latest   atomic.Pointer[fetched]
	// empty says that the last key set had no usable key, which is logged once.
	empty atomic.Bool
}

// fetched holds the last good keys, and the last fetch's failure if it failed.
type fetched struct {
	keys keySet
	at   time.Time
	err  error
}

// newJWKS fails on a URL that is wrong. A provider that is only down is logged,
// so that its outage does not keep this service from starting.
func newJWKS(ctx context.Context, cfg Config) (*jwks, error) {
	j := &jwks{
		provider: newProvider("CLIENTERRORS_JWKS_URL", cfg.JWKSURL, cfg.Log),
		now:      cfg.Now,
		budget:   rate.NewLimiter(rate.Every(fetchEvery), fetchBurst),
	}
	keys, err := j.fetch(ctx)
	if wrongURL(err) {
		return nil, fmt.Errorf("%s is wrong: %w", j.provider.setting, err)
	}
	j.latest.Store(&fetched{keys, j.now(), j.provider.note(err)})
	return j, nil
}

func wrongURL(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		return !status.temporary()
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return dns.IsNotFound
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, errNotKeySet) || errors.Is(err, http.ErrSchemeMismatch)
}

// current returns the keys to try first. It waits for old ones to be replaced,
// unless the provider is known to be down.
func (j *jwks) current() keySet {
	latest := j.latest.Load()
	if j.now().Sub(latest.at) >= keysFreshFor {
		if done := j.refresh(); latest.err == nil {
			<-done
			latest = j.latest.Load()
		}
	}
	if j.now().Sub(latest.at) >= keysUsableFor {
		return nil
	}
	return latest.keys
}

// refreshed returns the keys as the provider has them now or, when fetches have
// come too fast, as it had them within the last fetchEvery.
func (j *jwks) refreshed(ctx context.Context) (keySet, error) {
	select {
	case <-ctx.Done():
		return nil, ErrUnavailable.Because(ctx.Err())
	case <-j.refresh():
		latest := j.latest.Load()
		return latest.keys, latest.err
	}
}

// refresh starts a fetch, or joins the one that is running.
func (j *jwks) refresh() <-chan singleflight.Result {
	return j.flight.DoChan("", func() (any, error) {
		if !j.budget.AllowN(j.now(), 1) {
			return nil, nil
		}
		next := *j.latest.Load()
		keys, err := j.fetch(context.Background())
		if next.err = j.provider.note(err); err == nil {
			next.keys, next.at = keys, j.now()
		}
		j.latest.Store(&next)
		return nil, nil
	})
}

func (j *jwks) fetch(ctx context.Context) (keySet, error) {
	ctx, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	reply, err := j.provider.get(ctx, http.Header{})
	if err != nil {
		return nil, err
	}
	if reply.status != http.StatusOK {
		return nil, statusError(reply.status)
	}
	keys, err := parseKeySet(reply.body)
	if empty := len(keys) == 0; err == nil && j.empty.Swap(empty) != empty && empty {
		j.provider.log.Warn(j.provider.setting + " has no RSA (2048 bits or more), EC or Ed25519 signing key, so the provider's tokens are refused until it has one")
	}
	return keys, err
}
