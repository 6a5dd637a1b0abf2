package grouping

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/collect"
)

// The webhook events that grouping queues.
const (
	eventNew       = "group.new"
	eventRegressed = "group.regressed"
	eventReopened  = "group.reopened"
)

type event struct {
	kind     string
	group    int32
	reportID int64
}

// reportToAnnounce picks, among a group's new reports from alerting environments,
// one that its event is about. For a regression that cannot be one from an old tab.
func reportToAnnounce(g *groupRow, toAnnounce map[int64]int64, back []sighting) (reportID int64, ok bool) {
	isBack := collect.Set[int64]{}
	for _, s := range back {
		isBack[s.Signature] = true
	}
	anyFits := g.unannounced == eventNew || !g.wasResolved()
	for signature, id := range toAnnounce {
		if (anyFits || isBack[signature]) && (!ok || id < reportID) {
			reportID, ok = id, true
		}
	}
	return reportID, ok
}

// announce queues events, to be sent if the transaction commits. While no replica
// has a webhook they are dropped.
func (t *transaction) announce(ctx context.Context, events []event) error {
	if len(events) == 0 {
		return nil
	}
	return t.exec(ctx, `
		WITH announced AS (UPDATE clienterrors_group SET unannounced = NULL WHERE id = ANY ($2::int[]))
		INSERT INTO clienterrors_outbox (type, group_id, data)
		SELECT type, group_id, jsonb_build_object('reportId', report_id)
		FROM unnest($1::text[], $2::int[], $3::bigint[]) AS e (type, group_id, report_id), clienterrors_webhook ORDER BY group_id`,
		collect.Pluck(events, func(e event) string { return e.kind }),
		collect.Pluck(events, func(e event) int32 { return e.group }),
		collect.Pluck(events, func(e event) int64 { return e.reportID }))
}
