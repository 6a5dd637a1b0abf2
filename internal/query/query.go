// Package query reads what is stored on behalf of a signed-in person. It reads
// the parameters of a list, interprets a search, and decides who may see what.
// The JSON API and the console both call it, so they always agree.
//
// A method that takes an identity limits its answer to what that person may see.
// The other methods are about all users, and only the routes of those who may read all call them.
package query

import (
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// Service answers the questions of the API and the console.
type Service struct {
	pool    *pgxpool.Pool
	triage  *grouping.Triage
	eraser  *grouping.Eraser
	figures *figures.Reader
	maps    *sourcemap.Resolver
	cleaner *ingest.Cleaner
}

// New returns a Service. The cleaner scrubs the rows that the app inserted itself.
func New(pool *pgxpool.Pool, groups *grouping.Engine, figures *figures.Reader, maps *sourcemap.Resolver, cleaner *ingest.Cleaner) *Service {
	return &Service{pool, grouping.NewTriage(groups), grouping.NewEraser(groups), figures, maps, cleaner}
}

// Page is one page of a list. NextCursor is null on the last page.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"nextCursor"`
}

// CountedPage is a page of a list whose whole length is known.
type CountedPage[T any] struct {
	Page[T]
	Total int `json:"total"`
}

// newPage returns a page whose Items are never null in JSON.
func newPage[T any](items []T, next *string) Page[T] {
	return Page[T]{append([]T{}, items...), next}
}

// Range is a part of a list that is paged by position.
type Range struct{ Offset, Limit int }

// next returns the cursor of the page after r, in a list of total items.
func (r Range) next(total int) *string {
	if r.Offset+r.Limit >= total {
		return nil
	}
	return cursorAt(int64(r.Offset+r.Limit), 0)
}
