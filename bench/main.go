// Command bench measures the service on a PostgreSQL of its own, over loopback.
// Run it on Linux from the repository's top directory; it prints Markdown.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

func main() {
	var commands struct {
		Compare  Compare  `cmd:"" default:"withargs" help:"Stored reports per second, beside PostgreSQL alone and the peer."`
		Ways     Ways     `cmd:"" help:"Requests per second by each way in, sign-in method and kind of refusal."`
		Grouping Grouping `cmd:"" help:"What grouping costs ingestion, and how long a report waits for its group."`
		Soak     Soak     `cmd:"" help:"The size of each table over a long run at a fixed cap."`
		Profile  Profile  `cmd:"" help:"Write a profile of the service under load, for go tool pprof."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command := kong.Parse(&commands, kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
