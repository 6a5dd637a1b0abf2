package testkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
)

// KillIfAbandoned kills processes if the test binary dies before the test has
// ended. That happens when a test times out, and no cleanup runs then. A
// negative id stands for a process group.
func KillIfAbandoned(t testing.TB, pids ...int) {
	t.Helper()
	args := make([]string, len(pids))
	for i, pid := range pids {
		args[i] = strconv.Itoa(pid)
	}
	dog, err := startWatchdog(`kill -s KILL -- "$@"`, args...)
	Must(t, err)
	t.Cleanup(func() { Must(t, dog.dismiss()) })
}

// A watchdog is a shell that runs a script if this process dies. It waits on a
// pipe, which the kernel closes at our death.
type watchdog struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

func startWatchdog(script string, args ...string) (*watchdog, error) {
	shell := exec.CommandContext(context.Background(), "/bin/sh", append([]string{"-c", "read -r _ && exit; " + script, "watchdog"}, args...)...)
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C must not reach it
	pipe, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting a watchdog: %w", err)
	}
	return &watchdog{shell, pipe}, nil
}

// dismiss ends the watchdog without running its script.
func (w *watchdog) dismiss() error {
	_, err := w.pipe.Write([]byte("\n"))
	return errors.Join(err, w.shell.Wait())
}

// fire runs the script now, and waits for it.
func (w *watchdog) fire() error { return errors.Join(w.pipe.Close(), w.shell.Wait()) }
