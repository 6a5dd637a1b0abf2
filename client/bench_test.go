package client_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/client"
)

var errDeclined = errors.New("the card of ada@example.com was declined for order 1042")

type acceptAll struct{}

func (acceptAll) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: accepted.Status, Body: io.NopCloser(strings.NewReader(accepted.Body))}, nil
}

// BenchmarkReport is all of a report's work but the network's.
func BenchmarkReport(b *testing.B) {
	c := (&fake{}).client(b, client.WithHTTPClient(&http.Client{Transport: acceptAll{}}))
	b.ReportAllocs()
	for b.Loop() {
		if result, err := c.Report(b.Context(), client.FromError("checkout", errDeclined)); !result.Accepted {
			b.Fatal(err)
		}
	}
}

// BenchmarkSlog is what logging an error costs the caller while the service hangs.
func BenchmarkSlog(b *testing.B) {
	for name, size := range map[string]int{"queued": 1 << 30, "queue full": 1} {
		b.Run(name, func(b *testing.B) {
			c := (&fake{answers: []answer{hung}}).client(b, client.WithQueueSize(size))
			logger := slog.New(c.SlogHandler(slog.DiscardHandler, slog.LevelError))
			b.ReportAllocs()
			for b.Loop() {
				logger.Error("charge failed", "error", errDeclined, "requestId", "req-7")
			}
			ended, cancel := context.WithCancel(b.Context())
			cancel()
			_ = c.Close(ended)
		})
	}
}
