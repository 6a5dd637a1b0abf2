package grouping

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/store"
)

// isRebuilding is true while some blocks have not been counted since an upgrade.
const isRebuilding = `EXISTS (SELECT FROM clienterrors_group_change WHERE cause = 'upgrade')`

// Rebuilding reports whether the figures are incomplete, because the reports are
// being counted again after an upgrade.
func Rebuilding(ctx context.Context, q store.Querier) (rebuilding bool, err error) {
	answer, err := store.Column[bool](ctx, q, `SELECT `+isRebuilding)
	return err == nil && answer[0], err
}
