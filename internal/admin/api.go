// Package admin holds the JSON routes that read and manage what is stored.
package admin

import (
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// API holds the handlers. Each is given a caller who is already signed in.
type API struct {
	Store  *grouping.Store
	Stored *query.Store
	Maps   *sourcemap.Resolver
}
