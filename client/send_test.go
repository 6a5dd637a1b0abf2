package client_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clienterrors/clienterrors/client"
)

type retryCase struct {
	Name    string
	Options struct {
		Retries  *int
		FailOpen *bool
	}
	Answers      []answer
	WaitsMs      []int64
	Result       string
	RetryAfterMs int64
	Error        *wantedError
}

type wantedError struct {
	Kind, Code, Message, Hint, RequestID string
	Status                               int
	RetryAfterMs                         int64
}

func TestRetryCases(t *testing.T) {
	data, err := os.ReadFile("../sdk/retry-cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var table struct {
		Now   time.Time
		Cases []retryCase
	}
	if err := json.Unmarshal(data, &table); err != nil || len(table.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range table.Cases {
		t.Run(c.Name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(time.Until(table.Now))
				c.run(t)
			})
		})
	}
}

func (c *retryCase) run(t *testing.T) {
	var options []client.Option
	if c.Options.Retries != nil {
		options = append(options, client.WithRetries(*c.Options.Retries))
	}
	if c.Options.FailOpen != nil {
		options = append(options, client.WithFailOpen(*c.Options.FailOpen))
	}
	f := &fake{answers: c.Answers}
	result, err := f.client(t, options...).Report(t.Context(), boom)

	var waits []int64
	for i, a := range f.attempts {
		if i > 0 {
			waits = append(waits, a.start.Sub(f.attempts[i-1].end).Milliseconds())
		}
		if id := a.body["reportId"]; id == "" || id != f.attempts[0].body["reportId"] {
			t.Errorf("attempt %d has reportId %q", i, id)
		}
	}
	if len(f.attempts) != len(c.Answers) || !slices.Equal(waits, c.WaitsMs) {
		t.Errorf("%d attempts with waits %v, want %d with %v", len(f.attempts), waits, len(c.Answers), c.WaitsMs)
	}
	want := client.Result{Accepted: c.Result == "accepted", Limited: c.Result == "limited", RetryAfter: time.Duration(c.RetryAfterMs) * time.Millisecond}
	if result != want || (f.warnings.Len() > 0) != (c.Result == "empty") {
		t.Errorf("result %+v with warnings %q, want %s", result, &f.warnings, c.Result)
	}
	if c.Error != nil {
		c.Error.check(t, err)
	} else if err != nil {
		t.Error(err)
	}
}

func (want *wantedError) check(t *testing.T, err error) {
	got, ok := errors.AsType[*client.Error](fmt.Errorf("wrapped: %w", err))
	if !ok {
		t.Fatalf("error %v is no *Error", err)
	}
	for name, kind := range map[string]error{
		"connection": client.ErrConnection, "rateLimit": client.ErrRateLimit, "server": client.ErrServer,
		"authentication": client.ErrAuthentication, "forbidden": client.ErrForbidden,
		"notFound": client.ErrNotFound, "validation": client.ErrValidation,
	} {
		if errors.Is(err, kind) != (name == want.Kind) {
			t.Errorf("Is(%v, %s) is wrong for a %s error", err, name, want.Kind)
		}
	}
	if errors.Is(err, client.ErrRetryable) != slices.Contains([]string{"connection", "rateLimit", "server"}, want.Kind) {
		t.Errorf("Is(%v, ErrRetryable) is wrong", err)
	}
	if got.Status != want.Status || got.Code != want.Code || got.Hint != want.Hint || got.RequestID != want.RequestID ||
		got.Message == "" || got.Message != cmp.Or(want.Message, got.Message) ||
		got.RetryAfter != cmp.Or(time.Duration(want.RetryAfterMs)*time.Millisecond, got.RetryAfter) {
		t.Errorf("error %#v, want %+v", got, want)
	}
}

func TestTheCallersContext(t *testing.T) {
	for name, c := range map[string]struct {
		answers  []answer
		deadline bool
		want     error
		took     time.Duration
	}{
		"ends an attempt, despite fail-open":  {[]answer{hung}, true, context.DeadlineExceeded, time.Second},
		"ends a wait":                         {[]answer{dropped, dropped, dropped}, false, context.Canceled, time.Second},
		"is not waited on past its deadline":  {[]answer{{Status: 503, Headers: map[string]string{"Retry-After": "5"}, Body: `{"code":"UNAVAILABLE"}`}}, true, client.ErrServer, 0},
		"leaves a Retry-After past all range": {[]answer{{Status: 429, Headers: map[string]string{"Retry-After": "99999999999999999999"}}}, false, client.ErrRateLimit, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				if c.deadline {
					ctx, cancel = context.WithTimeout(ctx, time.Second)
				} else {
					time.AfterFunc(time.Second, cancel)
				}
				defer cancel()
				start := time.Now()
				_, err := (&fake{answers: c.answers}).client(t).Report(ctx, boom)
				if !errors.Is(err, c.want) || time.Since(start) != c.took {
					t.Errorf("%v after %v, want %v after %v", err, time.Since(start), c.want, c.took)
				}
			})
		})
	}
}

func TestTheTokenIsAskedForBeforeEachAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, asked := &fake{answers: []answer{dropped}}, 0
		c := f.client(t, client.WithTokenFunc(func(context.Context) (string, error) {
			if asked++; asked == 2 {
				return "", io.EOF
			}
			return fmt.Sprintf("t%d\n", asked), nil
		}))
		if result, err := c.Report(t.Context(), boom); !result.Accepted {
			t.Fatal(result, err)
		}
		for i, want := range []string{"Bearer t1", "Bearer t3"} {
			if got := f.attempts[i].request.Header.Get("Authorization"); got != want {
				t.Errorf("attempt %d sent %q, want %q", i, got, want)
			}
		}
	})
}

func TestAConnectionErrorKeepsItsCause(t *testing.T) {
	f := &fake{answers: []answer{dropped}}
	_, err := f.client(t, client.WithFailOpen(false), client.WithRetries(0)).Report(t.Context(), boom)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	f := &fake{answers: []answer{{Status: 302, Headers: map[string]string{"Location": "/sign-in"}}}}
	_, err := f.client(t).Report(t.Context(), boom)
	if e, ok := errors.AsType[*client.Error](err); !ok || e.Status != 302 || len(f.attempts) != 1 {
		t.Errorf("%v after %d attempts", err, len(f.attempts))
	}
}
