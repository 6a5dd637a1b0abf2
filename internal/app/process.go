package app

import (
	"io"
	"log/slog"
	"time"
)

// Process is what a command uses of the world outside it.
type Process struct {
	Stdin  io.Reader
	Stdout io.Writer
	// Terminal is set if Stdout is one, and so may be shown credentials.
	Terminal bool
	Log      *slog.Logger
	Now      func() time.Time
	Version  string
}
