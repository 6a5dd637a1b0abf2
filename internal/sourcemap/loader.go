package sourcemap

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"
)

const loadTimeout = 30 * time.Second

// shared makes a cache's loader that takes a slot. Others wait for its result, so
// it carries on when the caller that started it gives up.
func shared[K comparable, V any](slots *semaphore.Weighted, load otter.LoaderFunc[K, V]) otter.LoaderFunc[K, V] {
	return func(ctx context.Context, key K) (value V, err error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		if err := slots.Acquire(ctx, 1); err != nil {
			return value, err
		}
		defer slots.Release(1)
		return load(ctx, key)
	}
}
