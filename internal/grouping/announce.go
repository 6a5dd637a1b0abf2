package grouping

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// The events that grouping queues for the webhook.
const (
	GroupNew       = "group.new"
	GroupRegressed = "group.regressed"
)

// queueGroupEvents queues one event for each group, to be sent if tx commits.
// It does nothing while no replica has a webhook.
func queueGroupEvents(ctx context.Context, tx pgx.Tx, event string, groupIDs ...int64) error {
	if len(groupIDs) == 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO clienterrors_outbox (type, group_id)
		SELECT $1, unnest($2::bigint[]) FROM clienterrors_webhook`, event, groupIDs)
	return err
}
