package query

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/retention"
)

const (
	// A search by content follows this many of the newest matching reports to their groups.
	reportsPerSearch = 200
	// groupSearchBudget bounds the time for which a search of groups reads reports.
	groupSearchBudget = 150 * time.Millisecond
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
	// Matches are the reports by which a search found groups, newest first.
	Matches []store.Report
	// SearchedTo is set when a search of the reports' content stopped early, for lack of
	// time or at reportsPerSearch. Groups that only older reports would find are missing.
	SearchedTo *time.Time
}

// AllStatuses counts the groups that meet the request in all but their status.
func (p GroupPage) AllStatuses() (total int) {
	for _, groups := range p.ByStatus {
		total += groups
	}
	return total
}

// Groups returns a page of groups. A search finds a group by its title, culprit and
// caller, and by the request id or the user id of one of its reports. If that finds
// no group, it looks at the content of reports, such as their routes and tags.
func (s *Service) Groups(ctx context.Context, r GroupRequest) (GroupPage, error) {
	search := parseSearch(r.Search, s.cleaner)
	r.Words = search.words
	if search.route != "" {
		// With no words, every group would match.
		r.Words = []string{search.text}
	}
	reports := figures.ReportQuery{Filter: r.Filter, Budget: groupSearchBudget}
	byID := search.byID(reports)
	matches, err := s.newestMatches(ctx, byID)
	if err != nil {
		return GroupPage{}, err
	}
	if matches.NextCursor != nil {
		// A user's rarer bugs may be in none of their newest reports.
		for _, q := range byID {
			ids, err := s.figures.GroupsOfReports(ctx, q)
			if err != nil {
				return GroupPage{}, fmt.Errorf("finding the groups of an id: %w", err)
			}
			r.IDs = append(r.IDs, ids...)
		}
	}
	page, err := s.groupsByWordsOrReports(ctx, r.GroupQuery, matches.Items)
	if err != nil || r.Search == "" || page.AllStatuses() > 0 || len(matches.Items) > 0 {
		return page, err
	}
	if matches, err = s.newestMatches(ctx, search.byContent(reports)); err != nil {
		return page, err
	}
	if len(matches.Items) > 0 {
		page, err = s.groupsByWordsOrReports(ctx, r.GroupQuery, matches.Items)
	}
	page.SearchedTo = searchedTo(matches)
	return page, err
}

// searchedTo returns how far back a search has read, or nil if it has read all reports.
func searchedTo(matches ReportPage) *time.Time {
	if matches.NextCursor == nil || matches.SearchedTo != nil {
		return matches.SearchedTo
	}
	return new(matches.Items[len(matches.Items)-1].CreateDate.UTC())
}

// newestMatches returns the newest of the reports that any of the queries finds.
func (s *Service) newestMatches(ctx context.Context, queries []figures.ReportQuery) (ReportPage, error) {
	found := union{limit: reportsPerSearch}
	if err := found.add(ctx, s.figures, queries); err != nil {
		return ReportPage{}, err
	}
	matches := found.page()
	s.clean(matches.Items)
	return matches, nil
}

// groupsByWordsOrReports lists the groups that hold q's words, and the groups of the matching reports.
func (s *Service) groupsByWordsOrReports(ctx context.Context, q figures.GroupQuery, matches []store.Report) (page GroupPage, err error) {
	page.Matches = matches
	for _, report := range matches {
		q.IDs = append(q.IDs, report.GroupID)
	}
	if page.GroupPage, err = s.figures.Groups(ctx, q); err != nil {
		return page, fmt.Errorf("listing groups: %w", err)
	}
	if page.Next != (figures.Position{}) {
		page.NextCursor = cursorAt(page.Next.Key, page.Next.ID)
	}
	return page, nil
}

// Group returns the group with that id, or the one into which it was merged.
func (s *Service) Group(ctx context.Context, id int64, f figures.Filter, w figures.Window) (figures.GroupDetail, error) {
	return s.figures.Group(ctx, id, f, w)
}

// Summary is Group with the totals alone, which costs one row.
func (s *Service) Summary(ctx context.Context, id int64) (figures.Group, error) {
	return s.figures.Summary(ctx, id)
}

// Users returns a page of the users whom a group has hit, those with the most reports first.
func (s *Service) Users(ctx context.Context, id int64, f figures.Filter, r Range) (CountedPage[figures.GroupUser], error) {
	users, total, err := s.figures.Users(ctx, id, f, r.Offset, r.Limit)
	return CountedPage[figures.GroupUser]{newPage(users, r.next(total)), total}, err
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

// LastHour returns the largest of the groups that make up the health count, whatever their status.
func (s *Service) LastHour(ctx context.Context, limit int) ([]figures.Group, error) {
	return s.figures.LastHour(ctx, limit)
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
	Thinned retention.Thinning
}

// Gaps returns the gaps in the figures of a group or, for the id 0, of all groups.
func (s *Service) Gaps(ctx context.Context, id int64) (gaps Gaps, err error) {
	if gaps.Rebuilding, err = s.figures.Rebuilding(ctx); err != nil {
		return gaps, err
	}
	gaps.Thinned, err = retention.Thinned(ctx, s.pool, id)
	return gaps, err
}
