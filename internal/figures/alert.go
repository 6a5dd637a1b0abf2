package figures

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

// Alert is a group, with the origin of the report that a webhook event is about.
type Alert struct {
	Group
	ReportID                int64
	Environment, AppVersion string
}

// Alert returns what a webhook says about a group. If the report is 0 or gone, it
// goes by the group's latest report from an alerting environment.
func (rd *Reader) Alert(ctx context.Context, groupID, reportID int64) (alert Alert, err error) {
	if alert.Group, err = rd.Summary(ctx, groupID); err != nil {
		return alert, err
	}
	var origin *block.Origin
	find := func(_ *block.Block, facts []block.Fact) {
		for _, f := range facts {
			if f.ID == reportID {
				origin = f.Origin
			}
		}
	}
	const ofReport = `WHERE block = $1`
	if err := block.Read(ctx, rd.pool, 0, find, ofReport, block.Of(reportID)); err != nil {
		return alert, err
	}
	if origin == nil {
		w := newWalk(ReportQuery{}, int32(alert.ID))
		w.keep = func(f *block.Fact) bool { return rd.alertEnvironments.Include(f.Origin.Environment) }
		latest, err := w.run(ctx, rd.pool, 1)
		if err != nil || len(latest) == 0 {
			return alert, err
		}
		reportID = latest[0].ID
		if err := block.Read(ctx, rd.pool, 0, find, ofReport, block.Of(reportID)); err != nil || origin == nil {
			return alert, err
		}
	}
	alert.ReportID, alert.Environment, alert.AppVersion = reportID, origin.Environment, origin.Version
	return alert, nil
}
