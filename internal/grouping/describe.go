package grouping

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// describers is how many releases are described at once, and describedAtOnce how many signatures of each.
	describers      = 4
	describedAtOnce = 500
	// describeWait is how long a pass waits for a release before it goes on without it.
	describeWait = time.Second
	// mappingTimeout is how long a release's source maps may take before its reports are described without them.
	mappingTimeout = 2 * time.Minute
	// unreadableTitle names a group whose reports cannot be described.
	unreadableTitle = "An error that could not be read"
)

// The reasons why a signature is due to be described.
const (
	// dueNew is for a signature that has no group yet.
	dueNew = "new"
	// dueMaps is for one whose source maps have changed. It may turn out to be another bug.
	dueMaps = "maps"
	// dueText is for one whose sample or whose rules have changed. It stays in its group.
	dueText = "text"
)

// detail says how much a stack shows.
type detail int16

// The levels of detail.
const (
	NoFrames detail = iota
	unmappedFrames
	originalPositions
	sourceText
)

// A description is all that is derived from a signature's sample.
type description struct {
	match.Description
	release ReleaseKey
	detail  detail
	digest  int64
	mapKeys []int64
}

// A dueSignature is a signature on its way through describing and identifying.
type dueSignature struct {
	dueRow
	description
	// mapRevision is the revision of the source maps when it was described.
	mapRevision int64
	identity    int64
	group       int32
}

// A dueRow is what is stored of a signature that is due.
type dueRow struct {
	Signature, SampleID int64
	SampleRevision      int32
	Due                 string
	Bucket              bucketKind
	Reports             int64
}

// describing holds the releases that are being described in the background.
type describing struct {
	running  collect.Set[ReleaseKey]
	finished chan describedRelease
}

type describedRelease struct {
	release    ReleaseKey
	signatures []*dueSignature
	err        error
}

func newDescribing() describing {
	return describing{collect.Set[ReleaseKey]{}, make(chan describedRelease, describers)}
}

// markOutdatedRules marks every signature that an older match.Version described, so that
// it is described again. If the sample of one no longer exists, its block is marked as
// rewritten, so that the signature gets another sample or is deleted.
func (e *Engine) markOutdatedRules(ctx context.Context) error {
	if e.rulesChecked {
		return nil
	}
	err := e.write(ctx, func(t *transaction) error {
		return t.exec(ctx, `
			WITH marked AS (UPDATE clienterrors_group_signature SET due = 'text' WHERE rules < $1 AND due IS NULL)
			INSERT INTO clienterrors_group_change SELECT DISTINCT sample_id >> 8, 'rewrite' FROM clienterrors_group_signature
			WHERE rules < $1 AND sample_id IS NOT NULL AND NOT `+sampleExists, match.Version)
	})
	e.rulesChecked = err == nil
	return err
}

// markedMapRevision is the revision of the source maps up to which signatures have been marked.
const markedMapRevision = `coalesce((SELECT value::bigint FROM clienterrors_state WHERE name = 'groups_map_revision'), 0)`

// markUploads marks every signature whose source maps have changed, so that it is described again.
func (e *Engine) markUploads(ctx context.Context) error {
	var marked int64
	if err := e.pool.QueryRow(ctx, `SELECT `+markedMapRevision).Scan(&marked); err != nil {
		return err
	}
	mapKeys, revision, err := e.maps.Changes(ctx, marked)
	if err != nil || revision <= marked {
		return err
	}
	return e.write(ctx, func(t *transaction) error {
		return t.exec(ctx, `
			WITH marked AS (
				UPDATE clienterrors_group_signature s SET due = 'maps'
				WHERE map_revision < $2 AND due IS DISTINCT FROM 'new'
				  AND (SELECT bool_or(key IN (SELECT unnest($1::bigint[]))) FROM unnest(map_keys) key))
			INSERT INTO clienterrors_state (name, value) VALUES ('groups_map_revision', greatest($2::bigint, `+markedMapRevision+`)::text)
			ON CONFLICT (name) DO UPDATE SET value = excluded.value`, mapKeys, revision)
	})
}

// sampleExists is true of a signature whose sample is still stored.
const sampleExists = `EXISTS (SELECT FROM assistant_client_error WHERE id = clienterrors_group_signature.sample_id)`

// describable is true of a signature that is due and has a sample. A new one waits
// until all others that have one are described by today's rules ($1), or it would
// not find its group.
const describable = `due IS NOT NULL AND ` + sampleExists + ` AND (due <> 'new' OR NOT EXISTS (
	SELECT FROM clienterrors_group_signature WHERE due IN ('maps', 'text') AND rules < $1 AND ` + sampleExists + `))`

// describeDue starts on the releases that have signatures to describe, and returns
// the signatures of those that finish soon. Releases with new signatures come first,
// and among those the ones with the fewest, so that no large release holds up a lone new bug.
// Small releases follow each other within one pass, so that thousands take only a few passes.
func (e *Engine) describeDue(ctx context.Context) (described []*dueSignature, err error) {
	releases, err := store.Structs[ReleaseKey](ctx, e.pool, `
		SELECT app, app_version FROM clienterrors_group_signature WHERE `+describable+`
		GROUP BY 1, 2 ORDER BY bool_or(due = 'new') DESC, count(*), min(seq) LIMIT $2`, match.Version, describedAtOnce)
	if err != nil {
		return nil, err
	}
	running := e.describing.running
	releases = slices.DeleteFunc(releases, func(release ReleaseKey) bool { return running[release] })
	for timeout := time.After(describeWait); ; {
		for ; len(releases) > 0 && len(running) < describers && len(described) < describedAtOnce; releases = releases[1:] {
			release := releases[0]
			running[release] = true
			go func() {
				signatures, err := e.describeRelease(ctx, release)
				e.describing.finished <- describedRelease{release, signatures, err}
			}()
		}
		if len(running) == 0 {
			return described, err
		}
		select {
		case result := <-e.describing.finished:
			delete(running, result.release)
			described, err = append(described, result.signatures...), errors.Join(err, result.err)
		case <-timeout:
			return described, err
		}
	}
}

func (e *Engine) describeRelease(ctx context.Context, release ReleaseKey) (_ []*dueSignature, err error) {
	defer problem.Recover(&err)
	due, err := store.Structs[dueRow](ctx, e.pool, `
		SELECT signature, sample_id, sample_revision, due, budget, reports FROM clienterrors_group_signature
		WHERE app = $2 AND app_version = $3 AND `+describable+` ORDER BY due <> 'new', group_id, seq LIMIT $4`,
		match.Version, release.App, release.Version, describedAtOnce)
	if err != nil {
		return nil, err
	}
	bySample := map[int64]*dueSignature{}
	for _, row := range due {
		bySample[row.SampleID] = &dueSignature{dueRow: row}
	}
	var signatures []*dueSignature
	var traces []stack.Trace
	err = e.readTraces(ctx, e.pool, collect.Keys(bySample), func(id int64, trace stack.Trace) {
		signatures, traces = append(signatures, bySample[id]), append(traces, trace)
	})
	if err != nil {
		return nil, err
	}

	// The maps' own revision can be the lower one once a sweep has deleted the latest map.
	revision, err := e.maps.Revision(ctx)
	if err == nil {
		err = e.pool.QueryRow(ctx, `SELECT greatest($1::bigint, `+markedMapRevision+`)`, revision).Scan(&revision)
	}
	if err != nil {
		return nil, err
	}
	mapped, err := e.mapTraces(ctx, traces)
	if err != nil {
		return nil, err
	}
	for i, s := range signatures {
		s.mapRevision = revision
		if s.description, err = describe(traces[i], mapped[i]); err != nil {
			e.log.Warn("a report is grouped without its source maps", "report", s.SampleID, "cause", err)
			s.description = describeWithoutMaps(traces[i])
		}
	}
	return signatures, nil
}

var errNotMapped = errors.New("its source maps could not be applied")

// mapTraces returns the frames of each trace, or nil for one whose source maps take
// too long or trip up their reader. It fails only if the database does.
func (e *Engine) mapTraces(ctx context.Context, traces []stack.Trace) ([]*sourcemap.Mapped, error) {
	limited, cancel := context.WithTimeout(ctx, mappingTimeout)
	defer cancel()
	var mapped []sourcemap.Mapped
	var err, panicked error
	func() {
		defer problem.Recover(&panicked)
		mapped, err = e.maps.MapAll(limited, traces)
	}()
	tooSlow := err != nil && limited.Err() != nil && ctx.Err() == nil
	switch {
	case panicked != nil && len(traces) > 1:
		// Halving finds the reports at fault, and leaves the others their maps.
		first, err := e.mapTraces(ctx, traces[:len(traces)/2])
		if err != nil {
			return nil, err
		}
		second, err := e.mapTraces(ctx, traces[len(traces)/2:])
		return slices.Concat(first, second), err
	case panicked != nil || tooSlow:
		e.log.Warn("source maps could not be applied", "cause", cmp.Or(panicked, err))
		return make([]*sourcemap.Mapped, len(traces)), nil
	}
	return collect.Pluck(mapped, func(m sourcemap.Mapped) *sourcemap.Mapped { return &m }), err
}

// describe returns an error, and does not panic, for a report that trips up the parsers.
func describe(trace stack.Trace, frames *sourcemap.Mapped) (_ description, err error) {
	defer problem.Recover(&err)
	if frames == nil {
		return description{}, errNotMapped
	}
	d := description{
		Description: match.Describe(trace, frames.Stack, frames.Components),
		release:     ReleaseKey{trace.App, trace.AppVersion}, digest: digestOf(trace), mapKeys: sourcemap.Keys(trace),
	}
	if d.Noise != "" {
		return description{Description: d.Description, release: d.release, digest: d.digest}, nil // no source map can change it
	}
	d.Title, d.Culprit, d.Caller = asText(d.Title), asText(d.Culprit), asText(d.Caller)
	for _, f := range slices.Concat(frames.Stack, frames.Components) {
		switch {
		case !d.Mapped || f.Original == nil || !f.InApp:
			d.detail = max(d.detail, unmappedFrames)
		case len(f.Original.Context) == 0:
			d.detail = max(d.detail, originalPositions)
		default:
			d.detail = sourceText
		}
	}
	return d, nil
}

func describeWithoutMaps(trace stack.Trace) (d description) {
	defer problem.Recover(new(error))
	d = description{Description: match.Description{Title: unreadableTitle}, release: ReleaseKey{trace.App, trace.AppVersion}, digest: digestOf(trace)}
	if plain, err := describe(trace, &sourcemap.Mapped{Stack: stack.Frames(trace.Stack), Components: stack.Frames(trace.ComponentStack)}); err == nil {
		return plain
	}
	return d
}

// asText makes s fit for a text column. A source map's names may hold anything,
// and one that PostgreSQL refused would stop all grouping.
func asText(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\uFFFD")
}
