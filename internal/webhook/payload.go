package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/health"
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

// body returns what is posted for event, or store.ErrNotFound if its group is gone.
func (s *Sender) body(ctx context.Context, event Event) ([]byte, error) {
	p := payload{Type: event.Type, Timestamp: event.CreatedAt.UTC(), URL: s.consoleURL, Data: event.Data}
	switch event.Type {
	case GroupNew, GroupRegressed:
		group, err := s.groups.Summary(ctx, event.GroupID)
		if err != nil {
			return nil, err
		}
		if event.Type == GroupNew && group.ID != event.GroupID {
			return nil, store.ErrNotFound // it was merged, as it proved to be a known error
		}
		news := "New client error"
		if event.Type == GroupRegressed {
			news = "A resolved client error is back"
		}
		p.Data, p.Text = group, fmt.Sprintf("%s (group %d): %s", news, group.ID, inert(group.Title))
	case GroupSummary:
		var more struct{ New, Regressed, Spiking int }
		if err := json.Unmarshal(event.Data, &more); err != nil {
			return nil, err
		}
		p.Text = fmt.Sprintf("Too many client errors to list: %d more new, %d more regressed and %d more spiking. The console has them all.", more.New, more.Regressed, more.Spiking)
	case HealthDegraded, HealthRecovered:
		var result health.Result
		if err := json.Unmarshal(event.Data, &result); err != nil {
			return nil, err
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
