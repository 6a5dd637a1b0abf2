package deploy_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestARollingRestartLosesNoRequest(t *testing.T) {
	testkit.Slow(t)
	const senderCount = 8
	// The kernel resets a connection that is still in the queue of a listener that
	// closes. nginx sends that request again; Caddy leaves it to the SDK.
	mayLose := map[string]int64{"nginx": 0, "caddy": senderCount}
	for proxy, start := range proxies {
		t.Run(proxy, func(t *testing.T) {
			t.Parallel()
			database, addresses, listen := testkit.Database(t), []string{testkit.FreeAddr(t), testkit.FreeAddr(t)}, testkit.FreeAddr(t)
			startReplica := func(i int) *apptest.Service {
				return apptest.StartOn(t, database, "--listen", addresses[i], "--per-user-per-minute", "1000000")
			}
			replicas := []*apptest.Service{startReplica(0), startReplica(1)}
			start(t, listen, addresses...)
			url, token := strings.Replace(replicas[0].URL, addresses[0], listen, 1), replicas[0].Token("ada")

			var accepted, lost atomic.Int64
			var senders sync.WaitGroup
			ctx, stop := context.WithCancel(t.Context())
			defer senders.Wait()
			defer stop()
			for range senderCount {
				senders.Go(func() {
					for ctx.Err() == nil {
						if status := postReport(url, token); status == http.StatusAccepted {
							accepted.Add(1)
						} else {
							lost.Add(1)
						}
					}
				})
			}
			awaitTraffic := func() {
				enough := accepted.Load() + 50
				apptest.Eventually(t, "more reports", func() bool { return accepted.Load() > enough })
			}
			for i := range 4 {
				awaitTraffic()
				replicas[i%2].Stop()
				awaitTraffic()
				replicas[i%2] = startReplica(i % 2)
			}
			stop()
			senders.Wait()
			if stored := replicas[0].Count("true"); lost.Load() > mayLose[proxy] || int64(stored) != accepted.Load() {
				t.Errorf("%d reports were accepted, %d refused and %d stored", accepted.Load(), lost.Load(), stored)
			}
		})
	}
}

// postReport returns the status of the answer, or 0 if there was none.
func postReport(url, token string) int {
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(report))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}
