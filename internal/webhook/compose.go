package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// An alert goes without its link to the repository if that takes longer than sourceTimeout
	// to find, or would not fit on a line of a mail.
	sourceTimeout     = 2 * time.Second
	maxSourceURLBytes = 900
)

// message returns what is sent for event, or store.ErrNotFound if it is no longer news.
// It reads groups as they are now, so that the outbox needs none of their text.
func (s *Sender) message(ctx context.Context, event Event) (m message, err error) {
	m = message{ID: event.ID, Type: event.Type, Timestamp: event.CreatedAt.UTC(), URL: s.link(""), Data: event.Data}
	switch event.Type {
	case GroupSummary:
		err = s.describeSummary(ctx, event, &m)
	case HealthDegraded, HealthRecovered:
		var result health.Result
		err = json.Unmarshal(event.Data, &result)
		m.Headline = fmt.Sprintf("Client error health is %s: %s (warns at %d).", result.Status, result.Message, result.WarnAt)
	case ReleaseWorse:
		err = s.describeRelease(event, &m)
	default:
		err = s.describeGroup(ctx, event, &m)
	}
	return m, failedTo("describe the event", err)
}

// link returns the address of a page of the console, or "" if that is not known.
func (s *Sender) link(path string) string {
	if s.consoleURL == "" {
		return ""
	}
	return s.consoleURL + path
}

func (s *Sender) groupLink(id int64) string { return s.link(fmt.Sprint("/groups/", id)) }

// groupData is the data of an event about one group. The group's Filtered figures
// are those of Environment.
type groupData struct {
	figures.Group
	// Environment and AppVersion are those of the report that caused the event.
	Environment string `json:"environment,omitempty"`
	AppVersion  string `json:"appVersion,omitempty"`
	// SourceURL leads to the top frame of the app's own code in the repository.
	SourceURL string `json:"sourceUrl,omitempty"`
	Spike     *Spike `json:"spike,omitempty"`
}

func (s *Sender) describeGroup(ctx context.Context, event Event, m *message) error {
	var cause struct {
		ReportID int64
		Spike    *Spike
	}
	if err := json.Unmarshal(event.Data, &cause); err != nil {
		return err
	}
	alert, err := s.figures.Alert(ctx, event.GroupID, cause.ReportID)
	if err != nil {
		return err
	}
	// A new group that has been merged has proved to be a known error.
	if wasMerged := event.Type == GroupNew && alert.ID != event.GroupID; wasMerged || alert.Status == grouping.Ignored {
		return store.ErrNotFound
	}
	// The users of a bug in production must not include those who met it in staging.
	detail, err := s.figures.Group(ctx, alert.ID, figures.Filter{Environment: alert.Environment}, figures.Window{})
	if err != nil {
		return err
	}
	group := groupData{detail.Group, alert.Environment, alert.AppVersion, s.sourceLink(ctx, alert.ReportID), cause.Spike}
	m.Headline, m.Details = groupText(event.Type, group)
	m.URL, m.SourceURL, m.Data = s.groupLink(group.ID), group.SourceURL, group
	return nil
}

// sourceLink returns the link to a report's top frame in the repository, or "".
func (s *Sender) sourceLink(ctx context.Context, reportID int64) string {
	if s.frames == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, sourceTimeout)
	defer cancel()
	frames, err := s.frames(ctx, reportID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		s.log.Warn("an alert goes without its link to the repository", "report", reportID, "cause", err)
	}
	for _, frame := range frames {
		if o := frame.Original; o != nil && o.URL != "" && len(o.URL) <= maxSourceURLBytes {
			return o.URL
		}
	}
	return ""
}

// summaryData is the data of a summary.
type summaryData struct {
	// These count the events that were held back.
	New       int64 `json:"new"`
	Regressed int64 `json:"regressed"`
	Reopened  int64 `json:"reopened"`
	Spiking   int64 `json:"spiking"`
	// Groups are those of them that matter most, the regressions first.
	Groups []heldGroup `json:"groups"`
}

type heldGroup struct {
	ID        int64  `json:"id"`
	Title     string `json:"title"`
	Regressed bool   `json:"regressed"`
	Users     int64  `json:"users"`
	URL       string `json:"url,omitempty"`
}

func (s *Sender) describeSummary(ctx context.Context, event Event, m *message) error {
	summary := summaryData{Groups: []heldGroup{}}
	if err := json.Unmarshal(event.Data, &summary); err != nil {
		return err
	}
	ranked, err := s.store.rankGroups(ctx, event.GroupIDs)
	if err != nil {
		return err
	}
	for _, id := range ranked {
		switch g, err := s.figures.Summary(ctx, id); {
		case err == nil:
			summary.Groups = append(summary.Groups, heldGroup{g.ID, g.Title, g.Regressed, g.Users, s.groupLink(g.ID)})
		case !errors.Is(err, store.ErrNotFound):
			return err
		}
	}
	m.Headline, m.Details = summaryText(summary)
	m.Data = summary
	return nil
}
