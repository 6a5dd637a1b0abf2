package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/clienterrors/clienterrors/internal/localpg"
)

// DB is the command that runs a PostgreSQL client on the built-in database.
type DB struct {
	Command []string `arg:"" passthrough:"partial" name:"program" help:"psql, pg_dump or pg_restore, and its arguments."`
	DatabaseSettings
}

// Run keeps the database up for as long as the program runs. It applies no
// migrations, so that a dump can be restored into a new database.
func (c *DB) Run(ctx context.Context, p *Process) (err error) {
	program := c.Command[0]
	switch {
	case program != "psql" && program != "pg_dump" && program != "pg_restore":
		return errors.New("db runs psql, pg_dump or pg_restore")
	case c.DatabaseURL != "":
		return fmt.Errorf("db is for the built-in database, and CLIENTERRORS_DATABASE_URL names another: give that URL to %s itself", program)
	case program != "pg_restore": // or a backup would be of a new, empty database
		if err := c.requireBuiltIn(); err != nil {
			return err
		}
	}
	server, err := localpg.Open(ctx, c.dataDir(), p.Log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	client, err := server.Client(ctx, program, c.Command[1:]...)
	if err != nil {
		return err
	}
	client.Stdin, client.Stdout, client.Stderr = p.Stdin, p.Stdout, os.Stderr

	// The terminal sends Ctrl-C to the program too, and psql outlives it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	terminated, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()
	if err = client.Start(); err == nil {
		context.AfterFunc(terminated, func() { _ = client.Process.Signal(syscall.SIGTERM) })
		err = client.Wait()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
