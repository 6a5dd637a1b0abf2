// Command clienterrors takes crash reports from browser UIs, scrubs them and
// stores them in PostgreSQL.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/remote"
)

// version is set by a release build.
var version string

type commands struct {
	Serve      app.Serve      `cmd:"" help:"Run the service. Applies migrations first."`
	Token      app.Token      `cmd:"" help:"Print a signed token for a user, or for a tool such as CI or a coding agent."`
	Console    app.Console    `cmd:"" help:"Print a short-lived link that signs an admin in to the console."`
	Scrub      app.Scrub      `cmd:"" help:"Print standard input as it would be stored."`
	Sweep      app.Sweep      `cmd:"" help:"Delete old and surplus reports once, for cron."`
	Migrate    app.Migrate    `cmd:"" help:"Apply migrations and exit."`
	Erase      app.Erase      `cmd:"" help:"Delete all that is stored about a user."`
	Rescrub    app.Rescrub    `cmd:"" help:"Apply today's scrubbing rules to all that is stored."`
	DB         app.DB         `cmd:"" name:"db" help:"Run psql, pg_dump or pg_restore on the built-in database."`
	Sourcemaps app.SourceMaps `cmd:"" help:"Upload source maps."`
	Groups     app.Groups     `cmd:"" help:"List, show and resolve groups."`
	Releases   app.Releases   `cmd:"" help:"List releases, and check one."`
	Alerts     app.Alerts     `cmd:"" help:"Send a test alert."`
	Probe      app.Probe      `cmd:"" help:"Exit 0 if the local service is ready."`
	Version    versionCommand `cmd:"" help:"Print the version."`
}

type versionCommand struct{}

func (versionCommand) Run(p *app.Process) error {
	_, err := fmt.Fprintln(p.Stdout, "clienterrors", p.Version)
	return err
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "clienterrors:", err)
		os.Exit(exitCode(os.Args[1:], err))
	}
}

// exitCode lets a pipeline tell a bad release from a check that could not be made,
// even for a mistake in the arguments.
func exitCode(args []string, err error) int {
	if len(args) > 0 && args[0] == "releases" && !errors.Is(err, remote.ErrWorse) {
		return 2
	}
	return 1
}

func run(args []string) error {
	// The first signal starts an orderly stop; a second one ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "--version":
		args[0] = "version"
	}
	command, err := app.Parse(&commands{}, args,
		kong.Name("clienterrors"),
		kong.Description("Takes crash reports from browser UIs, scrubs them and stores them in PostgreSQL. Start with: clienterrors serve"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)))
	if err != nil {
		return fmt.Errorf("%w\nAdd --help to see the flags and variables", err)
	}
	return command.Run(&app.Process{
		Stdin:    os.Stdin,
		Stdout:   os.Stdout,
		Terminal: term.IsTerminal(int(os.Stdout.Fd())),
		Log:      slog.New(slog.NewTextHandler(os.Stderr, nil)),
		Now:      time.Now,
		Version:  buildVersion(),
	})
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
