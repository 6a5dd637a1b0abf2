package testkit

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// Process is a program that a test started. It ends with the test, along with
// its children, even if the test times out. A failed test shows the end of its output.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	output string
	exited chan struct{}
}

// Start runs a program, with env added to the test's environment.
func Start(t testing.TB, env []string, program string, args ...string) *Process {
	t.Helper()
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	Must(t, err)
	defer output.Close()

	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	Must(t, cmd.Start())
	KillIfAbandoned(t, -cmd.Process.Pid)

	p := &Process{t: t, cmd: cmd, output: output.Name(), exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // Wait reports the exit code
	}()
	t.Cleanup(func() {
		p.Kill()
		if out := p.Output(); t.Failed() {
			t.Logf("output of %s:\n%s", filepath.Base(program), out[max(0, len(out)-4000):])
		}
	})
	return p
}

// PID is the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output is all that the process has printed.
func (p *Process) Output() string {
	out, err := os.ReadFile(p.output)
	Must(p.t, err)
	return string(out)
}

// Signal signals the process and its group, unless it has exited.
func (p *Process) Signal(signal syscall.Signal) {
	select {
	case <-p.exited:
	default:
		if err := syscall.Kill(-p.PID(), signal); !errors.Is(err, syscall.ESRCH) {
			Must(p.t, err)
		}
	}
}

// Wait returns the exit code, once the process has ended.
func (p *Process) Wait() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Kill is kill -9, and returns once the process has ended.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// AwaitListening returns once the process takes TCP connections at addr.
func (p *Process) AwaitListening(addr string) {
	p.t.Helper()
	Eventually(p.t, func() error {
		select {
		case <-p.exited:
			p.t.Fatalf("%s exited before it listened on %s", p.cmd.Path, addr)
		default:
		}
		conn, err := new(net.Dialer).DialContext(p.t.Context(), "tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}
