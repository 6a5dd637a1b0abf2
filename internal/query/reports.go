package query

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Unreadable stands in for what is stored but cannot be shown.
const Unreadable = "This result could not be displayed."

// ReportRequest asks for a page of reports.
type ReportRequest struct {
	figures.ReportQuery
	// Search is the text of the search box.
	Search string
	Limit  int
}

// ReportRequest reads the parameters of a list of reports. A search that has read
// reports for as long as budget stops there, and its cursor continues it.
func (p *Params) ReportRequest(budget time.Duration) ReportRequest {
	r := ReportRequest{Search: p.Text("q"), Limit: p.limit(), ReportQuery: figures.ReportQuery{
		Filter: p.Filter(), GroupID: p.Number("groupId"), UserID: p.Text("userId"), RequestID: p.Text("requestId"),
		Scope: p.Text("scope"), Route: p.Text("route"), ErrorName: p.Text("errorName"), ErrorCode: p.Text("errorCode"),
		Browser: p.Text("browser"), OS: p.Text("os"), Tags: p.tags(), Budget: budget,
	}}
	if micros, id, given := p.cursor(); given {
		r.OlderThan = figures.ReportPosition{CreateDate: time.UnixMicro(micros), ID: id}
		if r.OlderThan.CreateDate.Year() < 1 {
			p.Refuse("cursor", wantCursor)
		}
	}
	return r
}

// ReportPage is a page of reports, newest first.
type ReportPage struct {
	Page[store.Report]
	// SearchedTo is set when the page is short because the search ran out of time.
	// Older reports have not been looked at yet, and NextCursor leads on to them.
	SearchedTo *time.Time `json:"searchedTo,omitempty"`
}

// Continue makes r ask for what follows part, and reports whether it still wants any reports.
func (r *ReportRequest) Continue(part ReportPage) bool {
	if r.Limit -= len(part.Items); r.Limit == 0 || part.NextCursor == nil || part.SearchedTo != nil {
		return false
	}
	r.OlderThan = positionOf(part.Items[len(part.Items)-1])
	return true
}

// maxReportsAtOnce bounds the memory of a page, as a full report can take 100 kB.
const maxReportsAtOnce = 50

// Reports returns a page of the reports that who may see. It holds no more than
// maxReportsAtOnce, whatever the Limit.
func (s *Service) Reports(ctx context.Context, who auth.Identity, r ReportRequest) (ReportPage, error) {
	r.Limit = min(r.Limit, maxReportsAtOnce)
	if !who.MayReadAll() {
		if r.UserID != "" && r.UserID != who.UserID {
			return ReportPage{Page: newPage[store.Report](nil, nil)}, nil
		}
		r.UserID = who.UserID
	}
	r.ReportQuery.Search = parseSearch(r.Search, s.cleaner)
	// One report more than the page holds shows whether there is a next page.
	found, err := s.figures.Reports(ctx, r.ReportQuery, r.Limit+1)
	if err != nil {
		return ReportPage{}, fmt.Errorf("listing reports: %w", err)
	}
	page := ReportPage{Page: newPage(found.Reports[:min(len(found.Reports), r.Limit)], nil)}
	if len(found.Reports) > r.Limit {
		page.NextCursor = reportCursor(positionOf(page.Items[r.Limit-1]))
	} else if found.StoppedAt != (figures.ReportPosition{}) {
		page.NextCursor, page.SearchedTo = reportCursor(found.StoppedAt), new(found.StoppedAt.CreateDate.UTC())
	}
	s.clean(page.Items)
	return page, nil
}

func positionOf(r store.Report) figures.ReportPosition {
	return figures.ReportPosition{CreateDate: r.CreateDate, ID: r.ID}
}

func reportCursor(at figures.ReportPosition) *string {
	return cursorAt(at.CreateDate.UnixMicro(), at.ID)
}

// Report returns one report. Another user's report is not found, unless who may read all.
func (s *Service) Report(ctx context.Context, who auth.Identity, id int64) (store.Report, error) {
	if id == 0 {
		return store.Report{}, store.ErrNotFound
	}
	page, err := s.Reports(ctx, who, ReportRequest{ReportQuery: figures.ReportQuery{ID: id}, Limit: 1})
	if err != nil {
		return store.Report{}, err
	}
	if len(page.Items) == 0 {
		return store.Report{}, store.ErrNotFound
	}
	return page.Items[0], nil
}

// clean makes reports fit to be shown. The app may have inserted or updated any row
// itself, with text that has never passed the scrubber.
func (s *Service) clean(reports []store.Report) {
	for i := range reports {
		if r := &reports[i]; r.Fault != nil {
			r.Values = ingest.Values{UserID: r.UserID, Report: ingest.Report{Scope: "unknown", Message: Unreadable}}
		} else {
			s.cleaner.CleanValues(&r.Values)
		}
	}
}

// Frames returns the frames of a report's stacks. Only those who may read all get source text with them.
func (s *Service) Frames(ctx context.Context, who auth.Identity, report store.Report) (sourcemap.Mapped, error) {
	mapped, err := s.maps.Map(ctx, report.Trace())
	if err != nil {
		return sourcemap.Mapped{}, fmt.Errorf("mapping the frames: %w", err)
	}
	if !who.MayReadAll() {
		return mapped.WithoutSource(), nil
	}
	return mapped, nil
}

// FirstReportTime returns when the oldest stored report was received, or now if there is none.
func (s *Service) FirstReportTime(ctx context.Context) (first time.Time, err error) {
	const oldest = `SELECT least(min(create_date)::timestamptz, now()) FROM assistant_client_error WHERE create_date > 'epoch'`
	if err := s.pool.QueryRow(ctx, oldest).Scan(&first); err != nil {
		return first, fmt.Errorf("finding the oldest report: %w", err)
	}
	return first, nil
}
