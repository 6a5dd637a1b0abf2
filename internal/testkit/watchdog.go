package testkit

import (
	"context"
	"errors"
	"fmt"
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
	dismiss, err := startWatchdog(`kill -s KILL -- "$@"`, args...)
	Must(t, err)
	t.Cleanup(func() { Must(t, dismiss()) })
}

// startWatchdog starts a shell that runs script if this process dies before it
// calls dismiss. The shell waits on a pipe, which the kernel closes at our death.
func startWatchdog(script string, args ...string) (dismiss func() error, err error) {
	cmd := exec.CommandContext(context.Background(), "/bin/sh", append([]string{"-c", "read -r _ && exit; " + script, "watchdog"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C must not reach it
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting a watchdog: %w", err)
	}
	return func() error {
		_, err := pipe.Write([]byte("\n"))
		return errors.Join(err, cmd.Wait())
	}, nil
}
