package query

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

// GroupRequest asks for a page of groups.
type GroupRequest struct {
	figures.GroupQuery
	// Search is the text of the search box.
	Search string
}

// GroupRequest reads the parameters of a list of groups. It leaves the Window to the caller.
func (p *Params) GroupRequest(who auth.Identity) GroupRequest {
	r := GroupRequest{Search: p.Text("q"), GroupQuery: figures.GroupQuery{
		Filter: p.Filter(), Status: grouping.Status(p.Text("status")), Sort: figures.Sort(p.Text("sort")),
		NewIn: p.Text("newIn"), RegressedIn: p.Text("regressedIn"), Limit: p.limit(),
	}}
	if assignee := p.Text("assignee"); assignee != "" {
		r.Assignee = assigneeNamed(assignee, who)
	}
	if r.Status == "all" {
		r.Status = ""
	}
	if r.Status != "" && !r.Status.Valid() {
		p.Refuse("status", "all, open, resolved or ignored")
	}
	if !r.Sort.Valid() {
		p.Refuse("sort", "lastSeen, firstSeen, count, users or reach")
	}
	r.After.Key, r.After.ID, _ = p.cursor()
	return r
}

// GroupPage is a page of groups.
type GroupPage struct {
	figures.GroupPage
	NextCursor *string
	// Matches are the newest of the reports by which a search found groups.
	Matches []store.Report
}

// AllStatuses counts the groups that meet the request in all but their status.
func (p GroupPage) AllStatuses() (total int) {
	for _, groups := range p.ByStatus {
		total += groups
	}
	return total
}

// Groups returns a page of groups. A search finds them by their own texts and by their reports.
func (s *Service) Groups(ctx context.Context, r GroupRequest) (page GroupPage, err error) {
	r.GroupQuery.Search = parseSearch(r.Search, s.cleaner)
	if page.GroupPage, err = s.figures.Groups(ctx, r.GroupQuery); err != nil {
		return page, fmt.Errorf("listing groups: %w", err)
	}
	if page.Next != (figures.Position{}) {
		page.NextCursor = cursorAt(page.Next.Key, page.Next.ID)
	}
	for _, id := range page.MatchIDs {
		match, err := s.figures.Reports(ctx, figures.ReportQuery{ID: id}, 1)
		if err != nil {
			return page, fmt.Errorf("reading a report that matches: %w", err)
		}
		page.Matches = append(page.Matches, match.Reports...)
	}
	s.clean(page.Matches)
	return page, nil
}

// Group returns the group with that id, or the one into which it was merged.
func (s *Service) Group(ctx context.Context, id int64, f figures.Filter, w figures.Window) (figures.GroupDetail, error) {
	group, err := s.figures.Group(ctx, id, f, w)
	s.cleanTags(&group.Breakdown)
	return group, err
}

// Summary is Group with the totals alone, which costs one row.
func (s *Service) Summary(ctx context.Context, id int64) (figures.Group, error) {
	return s.figures.Summary(ctx, id)
}

// Users returns a page of the users whom a group has hit, those with the most reports first,
// and the figures of the group's reports that meet the filter.
func (s *Service) Users(ctx context.Context, id int64, f figures.Filter, r Range) (CountedPage[figures.GroupUser], figures.Figures, error) {
	page, err := s.figures.Users(ctx, id, f, r.Offset, r.Limit)
	return CountedPage[figures.GroupUser]{newPage(page.Users, r.next(page.Total)), page.Total}, page.Filtered, err
}

// History returns what has happened to a group, newest first.
func (s *Service) History(ctx context.Context, id int64) (Page[grouping.HistoryEntry], error) {
	entries, err := s.triage.History(ctx, id)
	return newPage(entries, nil), err
}

// Sample returns the report that shows a group best: of those that meet f, the latest
// that has source. If none meets f, it chooses among all the group's reports.
func (s *Service) Sample(ctx context.Context, who auth.Identity, id int64, f figures.Filter) (store.Report, error) {
	reportID, err := s.figures.BestReport(ctx, id, f)
	if err == nil && reportID == 0 {
		reportID, err = s.figures.BestReport(ctx, id, figures.Filter{})
	}
	if err != nil {
		return store.Report{}, fmt.Errorf("choosing a report: %w", err)
	}
	return s.Report(ctx, who, reportID)
}

// Neighbours returns the ids of the reports just after and just before report, among
// those of its group that meet f. An id is 0 where there is none.
func (s *Service) Neighbours(ctx context.Context, report store.Report, f figures.Filter) (newer, older int64, err error) {
	nearest := func(q figures.ReportQuery) (int64, error) {
		q.Filter, q.GroupID = f, report.GroupID
		found, err := s.figures.Reports(ctx, q, 1)
		if err != nil || len(found.Reports) == 0 {
			return 0, err
		}
		return found.Reports[0].ID, nil
	}
	if newer, err = nearest(figures.ReportQuery{NewerThan: positionOf(report)}); err != nil {
		return 0, 0, fmt.Errorf("finding the newer report: %w", err)
	}
	if older, err = nearest(figures.ReportQuery{OlderThan: positionOf(report)}); err != nil {
		return 0, 0, fmt.Errorf("finding the older report: %w", err)
	}
	return newer, older, nil
}

// LastHour returns the largest of the groups that make up the health count.
func (s *Service) LastHour(ctx context.Context, limit int) ([]figures.Group, error) {
	return s.figures.LastHour(ctx, limit)
}

// SuggestedWarnAt returns a better threshold for health than warnAt, or zero if the usual hour is below that.
func (s *Service) SuggestedWarnAt(ctx context.Context, warnAt int) (figures.Suggestion, error) {
	return s.figures.SuggestWarnAt(ctx, time.Now(), int64(warnAt))
}

// Choices returns the values that the filters can take. The versions are those of app, or of all apps.
func (s *Service) Choices(ctx context.Context, app string) (figures.Choices, error) {
	return s.figures.Choices(ctx, app)
}

// Gaps says why figures may fall short of what was reported.
type Gaps struct {
	// Rebuilding is set while an upgrade counts the stored reports again.
	Rebuilding bool
	// Thinned tells of the reports that the storage cap has deleted.
	Thinned figures.Thinning
}

// Gaps returns the gaps in the figures of a group or, for the id 0, of all groups.
func (s *Service) Gaps(ctx context.Context, id int64) (gaps Gaps, err error) {
	if gaps.Rebuilding, err = s.figures.Rebuilding(ctx); err != nil {
		return gaps, err
	}
	gaps.Thinned, err = s.figures.Thinned(ctx, id)
	return gaps, err
}
