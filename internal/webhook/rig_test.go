package webhook

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var secret = "whsec_" + base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("k"), minKeyBytes))

// rig is a database, a receiver and a Sender, whose passes the test makes itself.
type rig struct {
	groups *grouping.Engine
	*Sender
	t        *testing.T
	database string
	url      string
	reading  health.Result
	releases []figures.Release
	logged   bytes.Buffer
	bugs     int

	mu       sync.Mutex
	answer   http.HandlerFunc
	received []delivery
}

type delivery struct {
	ID, Type, Text, URL string
	// Route is the last part of the path that it was posted to.
	Route     string
	Timestamp time.Time
	Data      map[string]any
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, database: testkit.Database(t), reading: health.Result{Status: health.Up, WarnAt: 20}}
	r.answers(http.StatusNoContent)
	receiver := httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(receiver.Close)
	r.url = receiver.URL + "/hooks/hunter2"
	r.Sender = r.replica(r.url)
	return r
}

func (r *rig) replica(url string) *Sender { return r.replicaWith(RouteSettings{URL: url}) }

func (r *rig) replicaWith(settings RouteSettings) *Sender {
	settings.Secret = secret
	db, err := store.Open(r.t.Context(), r.database)
	r.must(err)
	r.t.Cleanup(db.Close)
	r.must(db.Migrate(r.t.Context()))
	environments := []string{"production"}
	engine := grouping.New(grouping.Config{
		AlertEnvironments: environments, Store: db, Maps: sourcemap.NewResolver(db), Cleaner: ingest.NewCleaner(scrub.New(scrub.Options{})),
	})
	if r.groups == nil {
		r.groups = engine
	}
	s, err := New(r.t.Context(), Config{
		RouteSettings: settings, Store: db, Figures: figures.New(db.Pool, environments),
		Verdicts: func() []figures.Release { return r.releases },
		Health:   func() health.Result { return r.reading }, Log: slog.New(slog.NewTextHandler(&r.logged, nil)),
	})
	r.must(err)
	return s
}

func (r *rig) receive(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	verifier, _ := standardwebhooks.NewWebhook(secret)
	got := delivery{ID: req.Header.Get("Webhook-Id"), Route: path.Base(req.URL.Path)}
	if err := verifier.Verify(body, req.Header); err != nil || json.Unmarshal(body, &got) != nil || got.Timestamp.IsZero() {
		r.t.Errorf("received %s: %v", body, err)
	}
	r.mu.Lock()
	r.received = append(r.received, got)
	answer := r.answer
	r.mu.Unlock()
	answer(w, req)
}

func (r *rig) handles(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func (r *rig) answers(status int, headers ...string) {
	r.handles(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
	})
}

// expect has the Sender, and any others, work at once, and checks the types of
// what has been received since the last call.
func (r *rig) expect(types string, others ...*Sender) []delivery {
	r.t.Helper()
	var senders sync.WaitGroup
	for _, s := range append(others, r.Sender) {
		senders.Go(func() {
			for _, pass := range []func(context.Context) error{s.upkeep, s.checkSpikes, s.checkVerdicts, s.queue, s.deliverAll} {
				if err := pass(r.t.Context()); err != nil {
					r.t.Error(err)
				}
			}
		})
	}
	senders.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	received, got := r.received, []string{}
	for _, d := range received {
		got = append(got, d.Type)
	}
	if r.received = nil; strings.Join(got, " ") != strings.TrimSpace(types) {
		r.t.Fatalf("received %v, want %s", got, types)
	}
	return received
}

// deliverAll sends what is due, one route after another.
func (s *Sender) deliverAll(ctx context.Context) (err error) {
	for _, r := range s.routes {
		err = errors.Join(err, s.deliverDue(ctx, r))
	}
	return err
}

// report stores one report of a bug, and groups it.
func (r *rig) report(user, app, bug string) {
	r.sql(`INSERT INTO assistant_client_error (user_id, app, scope, message) VALUES ('%s', nullif('%s', ''), 'cart', '%s')`, user, app, bug)
	r.group()
}

// newBugs reports n new bugs as user, and groups them.
func (r *rig) newBugs(user string, n int) {
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, signature)
		SELECT '%s', 'cart', 'no price for ' || translate(i::text, '0123456789', 'ghijklmnop') || ' @here', i FROM generate_series(%d, %d) i`,
		user, r.bugs+1, r.bugs+n)
	r.bugs += n
	r.group()
}

func (r *rig) group() { r.must(r.groups.CatchUp(r.t.Context())) }

func (r *rig) setStatus(title string, status grouping.Status) {
	r.change(title, grouping.Change{Status: status})
}

// change triages the groups whose title is LIKE that.
func (r *rig) change(title string, change grouping.Change) {
	ids, err := store.Column[int64](r.t.Context(), r.store.db.Pool, `SELECT id FROM clienterrors_group WHERE title LIKE $1`, title)
	r.must(err)
	_, err = grouping.NewTriage(r.groups).Update(r.t.Context(), ids, change)
	r.must(err)
}

// pass moves every time in the outbox into the past.
func (r *rig) pass(d time.Duration) {
	r.sql(`UPDATE clienterrors_outbox SET created_at = created_at - '%[1]s'::interval, due_at = due_at - '%[1]s'::interval, finished_at = finished_at - '%[1]s'::interval;
		UPDATE clienterrors_route SET seen_at = seen_at - '%[1]s'::interval;
		UPDATE clienterrors_worse_release SET announced_at = announced_at - '%[1]s'::interval, worse_at = worse_at - '%[1]s'::interval;
		UPDATE clienterrors_spike SET high_at = high_at - '%[1]s'::interval;
		UPDATE clienterrors_webhook SET seen_at = seen_at - '%[1]s'::interval, changed_at = changed_at - '%[1]s'::interval`, fmt.Sprintf("%.3f s", d.Seconds()))
	r.calmSince = r.calmSince.Add(-d)
}

func (r *rig) sql(format string, args ...any) string {
	return fmt.Sprint(testkit.SQL(r.t, r.database, fmt.Sprintf(format, args...)))
}

func (r *rig) expectOutcomes(want string) {
	r.t.Helper()
	if got := r.sql(`SELECT coalesce(outcome, 'pending') FROM clienterrors_outbox ORDER BY seq`); got != want {
		r.t.Fatalf("the outbox has %s, want %s", got, want)
	}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
