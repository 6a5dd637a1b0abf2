package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/store"
)

type payload struct {
	Type      EventType `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Text      string    `json:"text"`
	// URL is the console's page for the event.
	URL  string `json:"url,omitempty"`
	Data any    `json:"data"`
}

// groupData is the data of an event about one group. The group's Filtered figures
// are those of Environment.
type groupData struct {
	figures.Group
	// Environment and AppVersion are those of the report that caused the event.
	Environment string `json:"environment,omitempty"`
	AppVersion  string `json:"appVersion,omitempty"`
	Spike       *Spike `json:"spike,omitempty"`
}

// body returns what is posted for event, or store.ErrNotFound if its group is gone.
func (s *Sender) body(ctx context.Context, event Event) ([]byte, error) {
	p := payload{Type: event.Type, Timestamp: event.CreatedAt.UTC(), URL: s.consoleURL, Data: event.Data}
	switch event.Type {
	case GroupNew, GroupRegressed, GroupSpiking:
		group, err := s.readGroup(ctx, event)
		if err != nil {
			return nil, err
		}
		p.Data, p.Text = group, groupText(event.Type, group)
		if p.URL != "" {
			p.URL += fmt.Sprintf("/groups/%d", group.ID)
		}
	case GroupSummary:
		var held heldBack
		if err := json.Unmarshal(event.Data, &held); err != nil {
			return nil, failedTo("read a summary", err)
		}
		p.Text = summaryText(held)
	case HealthDegraded, HealthRecovered:
		var result health.Result
		if err := json.Unmarshal(event.Data, &result); err != nil {
			return nil, failedTo("read a health event", err)
		}
		p.Text = fmt.Sprintf("Client error health is %s: %s (warns at %d).", result.Status, result.Message, result.WarnAt)
	}
	if p.URL != "" {
		p.Text += " " + p.URL
	}
	if s.textOnly {
		return json.Marshal(map[string]string{"text": p.Text})
	}
	return json.Marshal(p)
}

// readGroup reads an event's group as it is now, so that the outbox needs no reported text.
func (s *Sender) readGroup(ctx context.Context, event Event) (groupData, error) {
	var cause struct {
		ReportID int64
		Spike    *Spike
	}
	if err := json.Unmarshal(event.Data, &cause); err != nil {
		return groupData{}, failedTo("read a group event", err)
	}
	alert, err := s.figures.Alert(ctx, event.GroupID, cause.ReportID)
	if err != nil {
		return groupData{}, failedTo("read the event's group", err)
	}
	if event.Type == GroupNew && alert.ID != event.GroupID {
		return groupData{}, store.ErrNotFound // it was merged, as it proved to be a known error
	}
	// The users of a bug in production must not include those who met it in staging.
	detail, err := s.figures.Group(ctx, alert.ID, figures.Filter{Environment: alert.Environment}, figures.Window{})
	if err != nil {
		return groupData{}, failedTo("count the group's reports", err)
	}
	return groupData{detail.Group, alert.Environment, alert.AppVersion, cause.Spike}, nil
}
