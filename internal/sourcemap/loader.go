package sourcemap

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

const loadTimeout = 30 * time.Second

// slots bounds how many maps are being read, and so the memory that they take.
type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) release() { <-s }

// shared makes a cache's loader that takes a slot. Others wait for its result, so
// it carries on when the caller that started it gives up.
func shared[K comparable, V any](s slots, load otter.LoaderFunc[K, V]) otter.LoaderFunc[K, V] {
	return func(ctx context.Context, key K) (value V, err error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		if err := s.take(ctx); err != nil {
			return value, err
		}
		defer s.release()
		return load(ctx, key)
	}
}
