package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/webhook"
)

// WebhookSettings say where alerts go.
type WebhookSettings struct {
	WebhookURL    string `name:"webhook-url" env:"CLIENTERRORS_WEBHOOK_URL" placeholder:"URL" help:"Where to announce new, regressed and spiking groups, and changes of health."`
	WebhookSecret string `env:"CLIENTERRORS_WEBHOOK_SECRET" placeholder:"SECRET" help:"The key that signs webhook events: whsec_ and base64."`
	WebhookBody   string `env:"CLIENTERRORS_WEBHOOK_BODY" default:"event" help:"What is posted: the whole event, or its text alone, for a chat tool that refuses other fields." validate:"oneof=event text" want:"event or text"`
}

// wireAlerts starts the webhook's sender, which opens the outbox.
func (s *service) wireAlerts(ctx context.Context) error {
	sender, err := webhook.New(ctx, webhook.Config{
		URL: s.settings.WebhookURL, Secret: s.settings.WebhookSecret, TextOnly: s.settings.WebhookBody == "text",
		ConsoleURL: s.settings.consoleURL(), Environments: s.settings.alertEnvironments(),
		Store: s.db, Figures: s.figures, Health: s.monitor.Current, Log: s.Log, Metrics: s.metrics,
	})
	if err != nil {
		return err
	}
	if s.settings.WebhookURL != "" && s.settings.URL == "" {
		s.Log.Info("webhook events have no link to the console; set CLIENTERRORS_URL to add one")
	}
	s.addWorkers(sender.Run)
	return nil
}
