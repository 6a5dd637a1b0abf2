package app

import (
	"context"
	"net/url"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/remote"
)

// The flags of these commands are the API's parameters, which the service checks.

// Groups holds the commands on groups.
type Groups struct {
	List    ListGroups   `cmd:"" default:"withargs" help:"List the open groups."`
	Show    ShowGroup    `cmd:"" help:"Print a group with its source frames, as Markdown."`
	Resolve ResolveGroup `cmd:"" help:"Resolve a group."`
}

// Releases holds the commands on releases.
type Releases struct {
	List  ListReleases `cmd:"" default:"withargs" help:"List the releases, the latest first."`
	Check CheckRelease `cmd:"" help:"Print a release's verdict. Exits 1 if it is worse, and 2 if the service could not be asked."`
}

// TerminalSettings are those of every command on groups and releases.
type TerminalSettings struct {
	JSON           bool `name:"json" help:"Print the API's JSON."`
	RemoteSettings `group:"Service"`
}

// with runs work with a client whose own token, if it needs one, has that limit.
func (s TerminalSettings) with(ctx context.Context, p *Process, limit auth.Scope, work func(remote.Client, remote.Output) error) error {
	client, err := s.client(ctx, p, limit)
	if err != nil {
		return err
	}
	return work(client, remote.Output{Writer: p.Stdout, JSON: s.JSON})
}

// FilterFlags select the reports that count.
type FilterFlags struct {
	App         string `placeholder:"NAME" help:"Only the reports of this app."`
	Environment string `placeholder:"NAME" help:"Only the reports of this environment."`
	Since       string `placeholder:"TIME" help:"Only the reports from this RFC 3339 time or date on."`
	Until       string `placeholder:"TIME" help:"Only the reports before this RFC 3339 time or date."`
}

// params returns the filters, and more parameters, which are names and values in turn.
func (f FilterFlags) params(more ...string) url.Values {
	params, all := url.Values{}, append([]string{"app", f.App, "environment", f.Environment, "since", f.Since, "until", f.Until}, more...)
	for i := 0; i < len(all); i += 2 {
		if all[i+1] != "" {
			params.Set(all[i], all[i+1])
		}
	}
	return params
}

// PageFlags select a page of a list.
type PageFlags struct {
	Limit  string `placeholder:"N" help:"The size of the page, up to 1000. Default: 50."`
	Cursor string `placeholder:"CURSOR" help:"Where the page starts, as the page before says."`
}

// ListGroups is the command that lists groups.
type ListGroups struct {
	Search     string `placeholder:"TEXT" help:"What to search for, as in the console."`
	Status     string `default:"open" help:"open, resolved, ignored or all."`
	Sort       string `default:"lastSeen" help:"lastSeen, firstSeen, count or users."`
	Assignee   string `placeholder:"USER" help:"Only the groups that are assigned to this user id, to me, or to none."`
	NewIn      string `placeholder:"VERSION" help:"Only the groups that this release brought."`
	AppVersion string `placeholder:"VERSION" help:"Only the reports of this release."`
	FilterFlags
	PageFlags
	TerminalSettings
}

// Run prints a page of groups.
func (c *ListGroups) Run(ctx context.Context, p *Process) error {
	return c.with(ctx, p, auth.ReadScope, func(client remote.Client, out remote.Output) error {
		return client.ListGroups(ctx, out, c.params("q", c.Search, "status", c.Status, "sort", c.Sort, "assignee", c.Assignee,
			"newIn", c.NewIn, "appVersion", c.AppVersion, "limit", c.Limit, "cursor", c.Cursor))
	})
}

// ShowGroup is the command that prints one group.
type ShowGroup struct {
	ID         int64  `arg:"" help:"The group's id."`
	AppVersion string `placeholder:"VERSION" help:"Only the reports of this release."`
	FilterFlags
	TerminalSettings
}

// Run prints the group.
func (c *ShowGroup) Run(ctx context.Context, p *Process) error {
	return c.with(ctx, p, auth.ReadScope, func(client remote.Client, out remote.Output) error {
		return client.ShowGroup(ctx, out, c.ID, c.params("appVersion", c.AppVersion))
	})
}

// ResolveGroup is the command that resolves a group.
type ResolveGroup struct {
	ID   int64  `arg:"" help:"The group's id."`
	In   string `placeholder:"VERSION" help:"The first release with the fix."`
	Note string `placeholder:"TEXT" help:"A note for the group's history."`
	TerminalSettings
}

// Run resolves the group, and prints its title.
func (c *ResolveGroup) Run(ctx context.Context, p *Process) error {
	return c.with(ctx, p, auth.TriageScope, func(client remote.Client, out remote.Output) error {
		return client.ResolveGroup(ctx, out, c.ID, c.In, c.Note)
	})
}

// ListReleases is the command that lists releases.
type ListReleases struct {
	FilterFlags
	PageFlags
	TerminalSettings
}

// Run prints a page of releases.
func (c *ListReleases) Run(ctx context.Context, p *Process) error {
	return c.with(ctx, p, auth.ReadScope, func(client remote.Client, out remote.Output) error {
		return client.ListReleases(ctx, out, c.params("limit", c.Limit, "cursor", c.Cursor))
	})
}

// CheckRelease is the command with which a pipeline stops a bad release.
type CheckRelease struct {
	Version string `arg:"" help:"The appVersion that the release reports."`
	FilterFlags
	TerminalSettings
}

// Run prints the verdict, and fails with remote.ErrWorse if that is worse.
func (c *CheckRelease) Run(ctx context.Context, p *Process) error {
	return c.with(ctx, p, auth.ReadScope, func(client remote.Client, out remote.Output) error {
		return client.CheckRelease(ctx, out, c.Version, c.params())
	})
}
