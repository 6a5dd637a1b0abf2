// Package admin holds the JSON routes that read and manage what is stored.
package admin

import (
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
)

// API holds the handlers. Each is given a caller who is already signed in.
type API struct {
	Store *store.Store
	Maps  *sourcemap.Resolver
}
