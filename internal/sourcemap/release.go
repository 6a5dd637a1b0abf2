package sourcemap

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// This file serves the one test that has not moved to Map yet.

// Release returns the Resolver itself.
func (r *Resolver) Release(context.Context, string) (*Resolver, error) { return r, nil }

// Fingerprint describes a report with the help of its maps.
func (r *Resolver) Fingerprint(ctx context.Context, t stack.Trace) (stack.Print, error) {
	mapped, err := r.Map(ctx, t)
	return stack.Fingerprint(t, mapped.Stack, mapped.Components), err
}
