package markdown

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
)

// Load gathers the ticket of a group, with its figures under f. It leaves the URL to the caller.
func Load(ctx context.Context, queries *query.Service, who auth.Identity, id int64, f figures.Filter) (t Ticket, err error) {
	t.Filter = f
	if t.Group, err = queries.Group(ctx, id, f, figures.Window{}); err != nil {
		return t, err
	}
	history, err := queries.History(ctx, t.Group.ID)
	if err != nil {
		return t, err
	}
	t.History = history.Items
	if t.Report, err = queries.Sample(ctx, who, t.Group.ID, f); err != nil {
		return t, err
	}
	t.Frames, err = queries.Frames(ctx, who, t.Report)
	return t, err
}
