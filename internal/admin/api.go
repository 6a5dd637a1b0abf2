// Package admin holds the JSON routes that read and manage what is stored.
package admin

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// FrameResolver reads a stack's frames and applies the version's source maps.
type FrameResolver interface {
	Frames(ctx context.Context, appVersion, stackText string) ([]stack.Frame, error)
}

// API holds the handlers. Each is given a caller who is already signed in.
type API struct {
	Store *store.Store
	Maps  FrameResolver
}
