package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/clienterrors/clienterrors/client"
)

// standIn plays the service, and prints what reaches it.
func standIn() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report client.Report
		if json.NewDecoder(r.Body).Decode(&report) != nil || r.Header.Get("Authorization") == "" {
			http.Error(w, `{"code":"UNAUTHENTICATED","message":"No token was sent."}`, http.StatusUnauthorized)
			return
		}
		fmt.Printf("received %s: %s\n", report.Scope, report.Message)
		w.WriteHeader(http.StatusAccepted)
		_, _ = w.Write([]byte(`{"accepted":true}`))
	}))
}

func Example() {
	service := standIn()
	defer service.Close()

	reporter, err := client.New(client.WithURL(service.URL), client.WithToken("token"), client.WithAppVersion("1.4.2"))
	if err != nil {
		log.Panic(err)
	}
	result, err := reporter.Report(context.Background(), client.FromError("checkout", errors.New("no card for ada@example.com")))
	fmt.Println(result.Accepted, err)
	// Output:
	// received checkout: no card for [email]
	// true <nil>
}

func ExampleError() {
	service := standIn()
	defer service.Close()
	reporter, _ := client.New(client.WithURL(service.URL), client.WithToken(""))

	_, err := reporter.Report(context.Background(), client.Report{Scope: "checkout", Message: "no card"})
	fmt.Println(errors.Is(err, client.ErrAuthentication), errors.Is(err, client.ErrRetryable))
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		fmt.Println(refusal.Status, refusal.Code, refusal.Message)
	}
	// Output:
	// true false
	// 401 UNAUTHENTICATED No token was sent.
}

func ExampleClient_Enqueue() {
	service := standIn()
	defer service.Close()
	reporter, _ := client.New(client.WithURL(service.URL), client.WithToken("token"))

	reporter.Enqueue(client.Report{Scope: "import", Message: "row 7 has no price"})

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	fmt.Println(reporter.Close(ctx))
	// Output:
	// received import: row 7 has no price
	// <nil>
}

func ExampleClient_Recover() {
	service := standIn()
	defer service.Close()
	reporter, _ := client.New(client.WithURL(service.URL), client.WithToken("token"))

	handler := reporter.Recover(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("out of stock") }))

	defer func() { // as net/http does around each request
		value := recover()
		_ = reporter.Flush(context.Background())
		fmt.Println("the server still sees:", value)
	}()
	handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/cart", nil))
	// Output:
	// received http.panic: out of stock
	// the server still sees: out of stock
}

func ExampleClient_SlogHandler() {
	service := standIn()
	defer service.Close()
	reporter, _ := client.New(client.WithURL(service.URL), client.WithToken("token"))

	logger := slog.New(reporter.SlogHandler(slog.DiscardHandler, slog.LevelError))
	logger.Info("charging")
	logger.Error("charge failed", "error", errors.New("card declined"), "scope", "checkout", "customer", "not sent")

	_ = reporter.Flush(context.Background())
	// Output: received checkout: charge failed: card declined
}
