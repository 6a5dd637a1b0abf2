//go:build linux

package faults

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const (
	// With floodVariable set to an address, the test binary floods it. In a
	// process of its own, that does not delay the reading of others' answers.
	floodVariable    = "TEST_FLOOD"
	floodConnections = 64
	floodFor         = 10 * time.Second
	// Other users send a report every otherEvery, whether or not the last is answered.
	otherEvery = 5 * time.Millisecond
)

// BenchmarkFlood times other users' reports while one user floods at full speed.
// The control is the same flood sent to a second service on the same machine: it
// burns as much CPU, and shares nothing else.
func BenchmarkFlood(b *testing.B) {
	limit := []string{"--per-user-per-minute", "30"}
	s, second := serve(b, testkit.Database(b), limit...), serve(b, testkit.Database(b), limit...)
	b.Run("none", func(b *testing.B) { timeOthers(b, s) })
	for _, size := range []int{1 << 10, intake.MaxBody} {
		request := filepath.Join(b.TempDir(), "request")
		must(b, os.WriteFile(request, append([]byte(s.head("flooder", size)), reportOf(size)...), 0o600))
		for i, target := range []*service{s, second} {
			b.Run(fmt.Sprintf("%dKiB/%s", size>>10, []string{"flood", "control"}[i]), func(b *testing.B) {
				before := cpuSeconds(s.PID()) + cpuSeconds(second.PID())
				flooder := testkit.Start(b, []string{floodVariable + "=" + target.address}, os.Args[0], request)
				timeOthers(b, s)
				var requests, flooderCPU float64
				flooder.Wait()
				_, err := fmt.Sscan(flooder.Output(), &requests, &flooderCPU)
				must(b, err)
				b.ReportMetric(requests/floodFor.Seconds(), "flood/s")
				b.ReportMetric((flooderCPU+cpuSeconds(s.PID())+cpuSeconds(second.PID())-before)/floodFor.Seconds(), "cores")
			})
		}
	}
}

func timeOthers(b *testing.B, s *service) {
	body, times := reportOf(1<<10), make([]time.Duration, floodFor/otherEvery)
	var others sync.WaitGroup
	start := time.Now()
	for i := range times {
		token, due := token(b, "user-"+strconv.Itoa(i)), start.Add(time.Duration(i)*otherEvery)
		time.Sleep(time.Until(due))
		others.Go(func() {
			got := s.post("", token, "", body)
			if times[i] = got.took; !got.accepted() {
				b.Errorf("another user got %s", got)
			}
		})
	}
	others.Wait()
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

// flood repeats the request in a file, and prints how often and at what CPU time.
func flood(address, file string) {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	request, err := os.ReadFile(file)
	check(err)
	var answered atomic.Int64
	for range floodConnections {
		go func() {
			conn, err := net.Dial("tcp", address)
			check(err)
			for answers := bufio.NewReader(conn); ; answered.Add(1) {
				_, err = conn.Write(request)
				check(err)
				_, err = answers.ReadSlice('}') // the end of any answer
				check(err)
			}
		}()
	}
	time.Sleep(floodFor)
	fmt.Println(answered.Load(), cpuSeconds(os.Getpid()))
}

func cpuSeconds(pid int) float64 {
	const userField, systemField, ticksPerSecond = 11, 12, 100
	stat := statOf(pid)
	user, _ := strconv.Atoi(stat[userField])
	system, _ := strconv.Atoi(stat[systemField])
	return float64(user+system) / ticksPerSecond
}
