package grouping

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Clients name their app and environment, so only so many of each are tracked:
// offered as choices, and named in the hourly counts. A filter by any other value
// still finds its stored reports.
const (
	// The first openLabels values are tracked whoever sends them.
	openLabels = 50
	// Up to busyLabels are tracked if they have busyLabelReports in one batch.
	busyLabels       = 100
	busyLabelReports = 10
	// Up to maxLabels are tracked if they come from a signed-in user who has not yet got
	// ValuesOfOneUser to themselves. So made-up values never keep out another user's.
	maxLabels = 200
	// ValuesOfOneUser is how many values one user alone may send before they look made up.
	ValuesOfOneUser = 10
	// sampledUsers is how many of a value's users are kept.
	sampledUsers = 3
	// Untracked stands for all other values.
	Untracked = "(other)"
)

// A Label is an app or an environment.
type Label struct{ Kind, Value string }

// The kinds of label.
const (
	AppLabel         = "app"
	EnvironmentLabel = "environment"
)

// A valueUse is some reports that have one app, environment or version.
type valueUse struct {
	reports int64
	// users has the numbers of their first few users. All who are signed out count as the user 0.
	users   []int32
	changed bool
}

func (u *valueUse) add(reports int64, users ...int32) {
	u.reports, u.changed = u.reports+reports, true
	for _, user := range users {
		if len(u.users) < sampledUsers && !slices.Contains(u.users, user) {
			u.users = append(u.users, user)
		}
	}
}

// trackLabels starts to track the batch's apps and environments, the most frequent first, and marks
// the origins that have one for which there is no room. It notes who is behind each, and behind each release.
func (b *batch) trackLabels(ctx context.Context) error {
	if err := b.readLabels(ctx); err != nil {
		return err
	}
	origins, uses := map[*block.Origin]*valueUse{}, map[Label]*valueUse{}
	for i := range b.current {
		collect.Entry(origins, b.current[i].Origin).add(1, b.current[i].User)
	}
	for origin, use := range origins {
		collect.Entry(uses, Label{AppLabel, origin.App}).add(use.reports, use.users...)
		collect.Entry(uses, Label{EnvironmentLabel, origin.Environment}).add(use.reports, use.users...)
		collect.Entry(b.releaseUses, ReleaseKey{origin.App, origin.Version}).add(use.reports, use.users...)
	}
	byFrequency := collect.Keys(uses)
	slices.SortFunc(byFrequency, func(x, y Label) int {
		return cmp.Or(cmp.Compare(uses[y].reports, uses[x].reports), cmp.Compare(x.Value, y.Value))
	})
	for _, l := range byFrequency {
		if b.labels[l] != nil || l.Value != "" && b.hasRoomFor(l, uses[l]) {
			collect.Entry(b.labels, l).add(0, uses[l].users...)
		}
	}
	for origin := range origins {
		origin.UntrackedApp = b.isUntracked(Label{AppLabel, origin.App})
		origin.UntrackedEnvironment = b.isUntracked(Label{EnvironmentLabel, origin.Environment})
	}
	return nil
}

func (t *transaction) readLabels(ctx context.Context) error {
	if t.labels != nil {
		return nil
	}
	type row struct {
		Label
		Users []int32
	}
	stored, err := store.Structs[row](ctx, t, `SELECT kind, value, users FROM clienterrors_label`)
	t.labels = map[Label]*valueUse{}
	for _, l := range stored {
		t.labels[l.Label] = &valueUse{users: l.Users}
	}
	return err
}

// hasRoomFor reports whether a new value may be tracked.
func (t *transaction) hasRoomFor(l Label, use *valueUse) bool {
	tracked, alone := 0, map[int32]int{}
	for other, otherUse := range t.labels {
		if other.Kind != l.Kind {
			continue
		}
		if tracked++; len(otherUse.users) == 1 {
			alone[otherUse.users[0]]++
		}
	}
	busy := use.reports >= busyLabelReports
	credible := slices.ContainsFunc(use.users, func(user int32) bool { return user != 0 && alone[user] < ValuesOfOneUser })
	configured := l.Kind == EnvironmentLabel && slices.Contains(t.engine.alertEnvironments, l.Value)
	return tracked < openLabels || busy && tracked < busyLabels || credible && tracked < maxLabels || configured
}

func (t *transaction) isUntracked(l Label) bool { return t.labels[l] == nil && l.Value != "" }

// trackedNames returns the names under which an origin's app and environment are counted.
func trackedNames(origin *block.Origin) (app, environment string) {
	app, environment = origin.App, origin.Environment
	if origin.UntrackedApp {
		app = Untracked
	}
	if origin.UntrackedEnvironment {
		environment = Untracked
	}
	return app, environment
}

// countLabels adds reports to those of an origin's labels that are tracked.
func (t *transaction) countLabels(origin *block.Origin, reports int64) {
	if origin.App != "" && !origin.UntrackedApp {
		collect.Entry(t.labels, Label{AppLabel, origin.App}).add(reports)
	}
	if origin.Environment != "" && !origin.UntrackedEnvironment {
		collect.Entry(t.labels, Label{EnvironmentLabel, origin.Environment}).add(reports)
	}
}

func (t *transaction) saveLabels(ctx context.Context) error {
	if len(t.labels) == 0 {
		return nil
	}
	var statements pgx.Batch
	for l, use := range t.labels {
		if use.changed {
			statements.Queue(`
				INSERT INTO clienterrors_label AS l VALUES ($1, $2, $3, coalesce($4::int[], '{}'))
				ON CONFLICT (kind, value) DO UPDATE SET reports = l.reports + excluded.reports, users = excluded.users`,
				l.Kind, l.Value, use.reports, use.users)
		}
	}
	statements.Queue(`DELETE FROM clienterrors_label WHERE reports = 0`)
	return t.SendBatch(ctx, &statements).Close()
}

// saveReleaseUsers adds to the users of the releases that have too few yet.
func (t *transaction) saveReleaseUsers(ctx context.Context) error {
	var apps, versions []string
	var users []int32
	for release, use := range t.releaseUses {
		for _, user := range use.users {
			apps, versions, users = append(apps, release.App), append(versions, release.Version), append(users, user)
		}
	}
	if len(users) == 0 {
		return nil
	}
	return t.exec(ctx, `
		UPDATE clienterrors_release r SET users = ARRAY(SELECT DISTINCT unnest(r.users || n.users) LIMIT $4) FROM (
			SELECT app, app_version, array_agg(number) AS users
			FROM unnest($1::text[], $2::text[], $3::int[]) AS seen (app, app_version, number) GROUP BY 1, 2
		) n WHERE (r.app, r.app_version) = (n.app, n.app_version) AND cardinality(r.users) < $4 AND NOT r.users @> n.users`,
		apps, versions, users, sampledUsers)
}
