package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/webhook"
)

// WebhookSettings say where alerts go.
type WebhookSettings struct {
	WebhookURL string `name:"webhook-url" env:"CLIENTERRORS_WEBHOOK_URL" placeholder:"URL" help:"Where to announce new, regressed and spiking groups, worse releases, and changes of health."`
	// A URL may hold commas, so package webhook splits this list.
	AlertRoutes   []string `env:"CLIENTERRORS_ALERT_ROUTES" sep:"none" placeholder:"APP=URL" help:"Where each app's alerts go: a webhook, smtp://, teams+https:// or telegram://. * is every app."`
	WebhookSecret string   `env:"CLIENTERRORS_WEBHOOK_SECRET" placeholder:"SECRET" help:"The key that signs webhook events: whsec_ and base64."`
	WebhookBody   string   `env:"CLIENTERRORS_WEBHOOK_BODY" default:"event" help:"What is posted: the whole event, or its text alone, for a chat tool that refuses other fields." validate:"oneof=event text" want:"event or text"`
}

func (s WebhookSettings) routeSettings() webhook.RouteSettings {
	return webhook.RouteSettings{URL: s.WebhookURL, Routes: strings.Join(s.AlertRoutes, "\n"), Secret: s.WebhookSecret, TextOnly: s.WebhookBody == "text"}
}

// wireAlerts starts the sender of alerts, which opens the outbox.
func (s *service) wireAlerts(ctx context.Context) error {
	config := webhook.Config{
		RouteSettings: s.settings.routeSettings(), ConsoleURL: s.settings.consoleURL(),
		Store: s.db, Figures: s.figures, Verdicts: s.verdicts.Current, Health: s.monitor.Current, Log: s.Log, Metrics: s.metrics,
	}
	if len(s.maps.Links) > 0 {
		config.Frames = framesFrom(query.New(s.db.Pool, s.groups, s.figures, s.maps, s.settings.cleaner()))
	}
	sender, err := webhook.New(ctx, config)
	if err != nil {
		return err
	}
	if (config.URL != "" || config.Routes != "") && config.ConsoleURL == "" {
		s.Log.Info("webhook events have no link to the console; set CLIENTERRORS_URL to add one")
	}
	s.addWorkers(sender.Run)
	return nil
}

// framesFrom returns a function that reads the frames of any user's report.
func framesFrom(queries *query.Service) func(context.Context, int64) ([]stack.Frame, error) {
	reader := auth.Identity{Limit: auth.ReadScope}
	return func(ctx context.Context, reportID int64) ([]stack.Frame, error) {
		report, err := queries.Report(ctx, reader, reportID)
		if err != nil {
			return nil, err
		}
		mapped, err := queries.Frames(ctx, reader, report)
		return mapped.Stack, err
	}
}

// Alerts holds the commands about alerts.
type Alerts struct {
	Test AlertsTest `cmd:"" help:"Send a test alert to each route, and print what became of it."`
}

// AlertsTest is the command that sends a test alert.
type AlertsTest struct {
	App string `arg:"" optional:"" help:"Send it only to the routes that get this app's events."`
	WebhookSettings
	URLSetting
	PathSetting
}

// Run fails unless every route has taken the alert.
func (c *AlertsTest) Run(ctx context.Context, p *Process) error {
	var consoleURL string
	if c.URL != "" {
		consoleURL = c.endpoint(c.path()) + console.Route
	}
	trials, err := c.routeSettings().SendTest(ctx, c.App, consoleURL)
	if err != nil {
		return err
	}
	if len(trials) == 0 {
		return errors.New("there is no route to send to: set CLIENTERRORS_WEBHOOK_URL, or name the app or * in CLIENTERRORS_ALERT_ROUTES")
	}
	lines, failed := []string{"ROUTE\tAPPS\tRESULT"}, 0
	for _, trial := range trials {
		apps, result := "*", "delivered"
		if trial.Apps != nil {
			apps = strings.Join(trial.Apps, ", ")
		}
		if trial.Err != nil {
			result = "failed: " + trial.Err.Error()
			failed++
		}
		lines = append(lines, trial.Route+"\t"+apps+"\t"+result)
	}
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	_, err = fmt.Fprintln(table, strings.Join(lines, "\n"))
	if err = errors.Join(err, table.Flush()); err != nil || failed == 0 {
		return err
	}
	return fmt.Errorf("the test alert did not reach %d of %s", failed, counted(int64(len(trials)), "route"))
}
