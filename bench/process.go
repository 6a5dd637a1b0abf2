package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

// process is a server under test.
type process struct {
	command *exec.Cmd
	address string
}

// startProcess runs a server and waits until it listens on address.
func startProcess(address string, env []string, program string, args ...string) (*process, error) {
	p := &process{exec.Command(program, args...), address}
	p.command.Env, p.command.Stderr = append(os.Environ(), env...), os.Stderr
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	for range 3000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			return p, conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	p.stop()
	return nil, fmt.Errorf("%s never listened", program)
}

func (p *process) stop() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

// usage returns the process's CPU seconds so far and its peak resident megabytes.
func (p *process) usage() (cpu, peakMB float64, err error) {
	proc, err := procfs.NewProc(p.command.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	stat, statErr := proc.Stat()
	status, statusErr := proc.NewStatus()
	return stat.CPUTime(), float64(status.VmHWM) / 1e6, errors.Join(statErr, statusErr)
}

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
