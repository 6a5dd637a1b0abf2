package grouping

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

const microsecondsPerHour = int64(time.Hour / time.Microsecond)

// A tally adds up what the batches of one transaction change. Saving costs by the
// number of groups and users that have changed, so it is done once, at the end.
type tally struct {
	groups      map[int32]*groupChange
	signatures  map[int64]*signatureChange
	hours       map[hourKey]int32
	userChanges []userChange

	// These keep what one batch has looked up for the next.
	signatureGroups map[int64]int32
	userNumbers     map[string]int32
	// newUsers gives the id of each user who got a number in this transaction.
	newUsers map[int32]string
	// labels has an entry for each tracked app and environment, with the change to its reports.
	labels      map[Label]*valueUse
	releaseUses map[ReleaseKey]*valueUse
	// cells holds the changes to the hourly counts that the current batch has made.
	cells map[cell]int32

	// thinning is set if the transaction deletes reports to stay within the cap.
	thinning *thinning

	// waiting counts the reports that have no group yet, and overflowed those put in the overflow group.
	waiting, overflowed int
}

func newTally() tally {
	return tally{
		groups: map[int32]*groupChange{}, signatures: map[int64]*signatureChange{}, hours: map[hourKey]int32{},
		signatureGroups: map[int64]int32{}, userNumbers: map[string]int32{}, newUsers: map[int32]string{},
		releaseUses: map[ReleaseKey]*valueUse{}, cells: map[cell]int32{},
	}
}

// A groupChange is what one group gains and loses.
type groupChange struct {
	reports, users, anonymous int64
	added, removed            span
	// gained is set if a report is new to the group, and not merely counted again.
	gained bool
	// toAnnounce maps each signature to the id of one report that is new to the group, and
	// comes from an environment that sends alerts.
	toAnnounce map[int64]int64
}

// A signatureChange is what one signature gains and loses.
type signatureChange struct {
	reports int64
	added   span
	// firstBlock and lastBlock are those of the added reports.
	firstBlock, lastBlock int64
}

// An hourKey names a row of clienterrors_group_hour.
type hourKey struct {
	group                     int32
	hour                      int64
	app, environment, version string
}

// A cell is an hourKey within one batch. There equal origins share one pointer, which
// is a cheaper map key than their strings.
type cell struct {
	group  int32
	hour   int64
	origin *block.Origin
}

// compare adds the difference between the counted and the current facts to the tally.
func (b *batch) compare() {
	for before, after := range block.Pairs(b.counted, b.current) {
		if before != nil && after != nil && before.Equal(after) {
			continue
		}
		if before != nil {
			b.addFact(before, -1)
		}
		if after != nil {
			b.addFact(after, 1)
			if before == nil || before.Group != after.Group {
				b.noteGain(after)
			}
		}
	}

	defer clear(b.cells)
	for c, reports := range b.cells {
		b.countLabels(c.origin, int64(reports))
		app, environment := trackedNames(c.origin)
		key := hourKey{c.group, c.hour, app, environment, c.origin.Version}
		// The flood limiter bounds the versions of ordinary groups. Nothing bounds those of the
		// overflow group, so they are counted under one name.
		if b.isOverflow(c.group) && key.version != "" {
			key.version = Untracked
		}
		if c.group != 0 {
			b.hours[key] += reports
		}
	}
}

// addFact counts a fact with a sign of 1, and takes it back with -1.
func (t *transaction) addFact(f *block.Fact, sign int32) {
	t.cells[cell{f.Group, f.Time / microsecondsPerHour, f.Origin}] += sign
	if f.User != 0 {
		t.userChanges = append(t.userChanges, newUserChange(f.User, f.Group, sign))
	}
	if !t.isOverflow(f.Group) {
		s := collect.Entry(t.signatures, f.Signature)
		s.reports += int64(sign)
		if sign > 0 {
			number := block.Of(f.ID)
			if !s.added.first.found {
				s.firstBlock, s.lastBlock = number, number
			}
			s.firstBlock, s.lastBlock = min(s.firstBlock, number), max(s.lastBlock, number)
			s.added.include(f)
		}
	}
	if f.Group == 0 {
		t.waiting += max(0, int(sign))
		return
	}
	g := collect.Entry(t.groups, f.Group)
	g.reports += int64(sign)
	if f.User == 0 {
		g.anonymous += int64(sign)
	}
	if sign > 0 {
		g.added.include(f)
	} else {
		g.removed.include(f)
	}
}

// noteGain notes a report that is new to its group, and so may cause a webhook event.
func (t *transaction) noteGain(f *block.Fact) {
	if f.Group == 0 {
		return
	}
	g, signature := t.groups[f.Group], f.Signature
	g.gained = true
	if t.isOverflow(f.Group) {
		t.overflowed++
		signature = 0
	}
	if t.engine.alertEnvironments.Include(f.Origin.Environment) {
		if g.toAnnounce == nil {
			g.toAnnounce = map[int64]int64{}
		}
		g.toAnnounce[signature] = f.ID
	}
}

func (t *transaction) saveHours(ctx context.Context) error {
	changed := slices.DeleteFunc(collect.Keys(t.hours), func(k hourKey) bool { return t.hours[k] == 0 })
	if len(changed) == 0 {
		return nil
	}
	slices.SortFunc(changed, func(a, b hourKey) int { return cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.hour, b.hour)) })
	var emptied *string
	err := t.QueryRow(ctx, `
		WITH changed AS (
			INSERT INTO clienterrors_group_hour AS h
			SELECT * FROM unnest($1::int[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::int[])
			ON CONFLICT (group_id, hour, app, environment, app_version) DO UPDATE SET reports = h.reports + excluded.reports
			RETURNING ctid, reports)
		SELECT array_agg(ctid)::text FROM changed WHERE reports = 0`,
		collect.Pluck(changed, func(k hourKey) int32 { return k.group }),
		collect.Pluck(changed, func(k hourKey) time.Time { return time.UnixMicro(k.hour * microsecondsPerHour) }),
		collect.Pluck(changed, func(k hourKey) string { return k.app }),
		collect.Pluck(changed, func(k hourKey) string { return k.environment }),
		collect.Pluck(changed, func(k hourKey) string { return k.version }),
		collect.Pluck(changed, func(k hourKey) int32 { return t.hours[k] }),
	).Scan(&emptied)
	if err != nil || emptied == nil {
		return err
	}
	return t.exec(ctx, `DELETE FROM clienterrors_group_hour WHERE ctid = ANY ($1::text::tid[])`, emptied)
}

// saveSignatureCounts also records when each release was first seen. A report that
// is dated in the future counts as seen now.
func (t *transaction) saveSignatureCounts(ctx context.Context) error {
	if len(t.signatures) == 0 {
		return nil
	}
	ids := collect.Keys(t.signatures)
	changes := collect.Pluck(ids, func(id int64) *signatureChange { return t.signatures[id] })
	return t.exec(ctx, `
		WITH changed AS (
			UPDATE clienterrors_group_signature s SET
				reports = s.reports + n.reports,
				sample_id = CASE WHEN s.reports + n.reports > 0 THEN sample_id END,
				first_seen = least(s.first_seen, CASE WHEN added THEN n.first_seen END),
				last_seen = greatest(s.last_seen, CASE WHEN added THEN least(n.last_seen, now()) END),
				first_block = least(s.first_block, CASE WHEN added THEN n.first_block END),
				last_block = greatest(s.last_block, CASE WHEN added THEN n.last_block END)
			FROM unnest($1::bigint[], $2::bigint[], $3::bool[], $4::timestamptz[], $5::timestamptz[], $6::bigint[], $7::bigint[])
			     AS n (signature, reports, added, first_seen, last_seen, first_block, last_block)
			WHERE s.signature = n.signature RETURNING s.app, s.app_version, s.first_seen)`+recordReleases,
		ids,
		collect.Pluck(changes, func(c *signatureChange) int64 { return c.reports }),
		collect.Pluck(changes, func(c *signatureChange) bool { return c.added.first.found }),
		collect.Pluck(changes, func(c *signatureChange) time.Time { return c.added.first.time() }),
		collect.Pluck(changes, func(c *signatureChange) time.Time { return c.added.last.time() }),
		collect.Pluck(changes, func(c *signatureChange) int64 { return c.firstBlock }),
		collect.Pluck(changes, func(c *signatureChange) int64 { return c.lastBlock }))
}

// recordReleases is the end of an SQL statement. It records when each release was first
// seen, from the signature rows in a preceding CTE named changed.
const recordReleases = `
	INSERT INTO clienterrors_release AS r SELECT app, app_version, min(first_seen) FROM changed WHERE app_version <> '' GROUP BY 1, 2
	ON CONFLICT (app, app_version) DO UPDATE SET first_seen = excluded.first_seen WHERE excluded.first_seen < r.first_seen`
