package webhook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

const (
	verdictCheckEvery = 5 * time.Second
	// rememberWorse is how long after its last such verdict a release is known to have been announced.
	rememberWorse = 90 * 24 * time.Hour
)

// checkVerdicts queues an event for each release that is worse for the first time.
func (s *Sender) checkVerdicts(ctx context.Context) error {
	if !s.active() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	mostUsersFirst := func(a, b figures.Release) int { return cmp.Compare(b.Users, a.Users) }
	for _, release := range slices.SortedFunc(slices.Values(s.verdicts()), mostUsersFirst) {
		if release.Verdict != sessions.Worse {
			continue
		}
		if err := s.store.AnnounceWorse(ctx, release, stormCap); err != nil {
			return err
		}
	}
	return nil
}

// AnnounceWorse queues the event of a release, unless some replica has done so. Anyone can
// make up releases, so it does nothing while limit.Events have been announced in the last window.
func (s *Store) AnnounceWorse(ctx context.Context, release figures.Release, limit StormCap) error {
	var app string
	if release.App != nil {
		app = *release.App
	}
	digest := sha256.Sum256([]byte(app + "\x00" + release.AppVersion))
	_, err := s.db.Pool.Exec(ctx, `
		WITH remembered AS (
			UPDATE clienterrors_worse_release SET worse_at = now() WHERE digest = $1 AND worse_at < now() - interval '1 hour'
		), forgotten AS (
			DELETE FROM clienterrors_worse_release WHERE digest <> $1 AND worse_at < now() - $5::interval
		), announced AS (
			INSERT INTO clienterrors_worse_release (digest) SELECT $1
			WHERE (SELECT count(*) FROM clienterrors_worse_release WHERE announced_at > now() - $4::interval) < $3
			ON CONFLICT DO NOTHING RETURNING true
		)
		INSERT INTO clienterrors_outbox (type, data, due_at) SELECT 'release.worse', $2, now() FROM announced`,
		digest[:], release, limit.Events, limit.Window, rememberWorse)
	return failedTo("queue the event of a release", err)
}

func (s *Sender) describeRelease(event Event, m *message) error {
	var release figures.Release
	if err := json.Unmarshal(event.Data, &release); err != nil {
		return err
	}
	m.Headline, m.Details = releaseText(release)
	m.URL = s.link("/releases")
	if m.URL != "" && release.App != nil {
		m.URL += "?app=" + url.QueryEscape(*release.App)
	}
	return nil
}
