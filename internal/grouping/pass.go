package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/wait"
)

const (
	pollEvery  = 500 * time.Millisecond
	retryAfter = 3 * time.Second

	// The cost of a pass depends more on how many groups and users it touches than on how
	// many reports. So a busy service pauses between passes, for pauseFactor times as long as
	// the last one took. The pause is shortened so that a report is counted within maxWait.
	pauseFactor = 30
	maxWait     = 5 * time.Second
)

// Run groups reports until ctx ends.
func (e *Engine) Run(ctx context.Context) {
	for failing := false; ; {
		pause := pollEvery
		more, err := e.pass(ctx, maxWait)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			e.failures.Inc()
			pause = retryAfter
			if !failing {
				e.log.Error("grouping failed, and is being retried", "cause", err)
			}
		case failing:
			e.log.Info("grouping works again")
		}
		if failing = err != nil; more && !failing {
			continue
		}
		if wait.For(ctx, pause) != nil {
			return
		}
	}
}

// CatchUp does all the grouping that is due, and returns.
func (e *Engine) CatchUp(ctx context.Context) error {
	for {
		if more, err := e.pass(ctx, 0); err != nil || !more {
			return err
		}
	}
}

// pass does a few seconds of grouping at most, and reports whether to go on at
// once. With a maxWait of 0 it never pauses.
func (e *Engine) pass(ctx context.Context, maxWait time.Duration) (more bool, err error) {
	defer problem.Recover(&err)
	e.passing.Lock()
	defer e.passing.Unlock()

	// 1. Go on with what people have asked for.
	if err := e.reopenExpired(ctx); err != nil {
		return false, fmt.Errorf("opening the groups that are no longer ignored: %w", err)
	}
	moreToDelete, err := e.continueDeleting(ctx)
	if err != nil {
		return false, err
	}

	// 2. Mark the signatures whose description is out of date.
	if err := e.markOutdatedRules(ctx); err != nil {
		return false, fmt.Errorf("looking for signatures of older rules: %w", err)
	}
	if err := e.markUploads(ctx); err != nil {
		return false, fmt.Errorf("looking for new source maps: %w", err)
	}

	// 3. Count the blocks that have changed. This stores the new signatures that
	// the flood limiter admits. Their reports have no group yet.
	moreBlocks, err := e.countChanges(ctx, maxWait)
	if err != nil {
		return false, fmt.Errorf("counting reports: %w", err)
	}

	// 4. Describe the new and the marked signatures. Source maps can make this
	// slow, so it holds no lock, and each release goes at its own pace.
	described, describeErr := e.describeDue(ctx)

	// 5. Give the described signatures their groups, and count their reports into those groups.
	if len(described) > 0 {
		if err := e.write(ctx, func(t *transaction) error { return t.identify(ctx, described) }); err != nil {
			return false, fmt.Errorf("finding the groups of errors: %w", err)
		}
	}
	// A release that has failed is tried again, and has not held up the others.
	if describeErr != nil {
		return false, fmt.Errorf("describing errors: %w", describeErr)
	}
	return moreToDelete || moreBlocks || len(described) > 0 || len(e.describing.running) > 0, nil
}

// isPaused is true while the pause that the last pass asked for, on whichever
// replica, is not over. The upper bound keeps a clock that is set back from
// stopping the work.
const isPaused = `EXISTS (
	SELECT FROM (SELECT value FROM clienterrors_state WHERE name = 'groups_rest_until' OFFSET 0) rest
	WHERE value::float8 - extract(epoch FROM clock_timestamp()) BETWEEN 0 AND 10)`

// countChanges counts the newest changed blocks, and reports whether it had to leave some.
func (e *Engine) countChanges(ctx context.Context, maxWait time.Duration) (more bool, err error) {
	const due = `SELECT ($1 OR NOT ` + isPaused + `) AND EXISTS (SELECT FROM clienterrors_group_change)`
	var isDue bool
	if err := e.pool.QueryRow(ctx, due, maxWait == 0).Scan(&isDue); err != nil || !isDue {
		return false, err
	}
	err = e.write(ctx, func(t *transaction) error {
		// Another replica may have done the work while this one waited for the lock.
		if err := t.QueryRow(ctx, due, maxWait == 0).Scan(&isDue); err != nil || !isDue {
			return err
		}
		blocks, err := store.Column[int64](ctx, t, `SELECT DISTINCT block FROM clienterrors_group_change ORDER BY block DESC LIMIT $1`, TransactionBlocks+1)
		if err != nil {
			return err
		}
		left, err := t.count(ctx, blocks)
		if err != nil {
			return err
		}
		if more = len(left) > 0; more {
			return nil
		}
		// A report that has just missed this pass waits for this pass, the pause and the
		// next pass. Together they must fit in maxWait.
		took := time.Since(t.began)
		return t.pauseCounting(ctx, min(took*pauseFactor, maxWait-2*took))
	})
	return more, err
}

// pauseCounting keeps all replicas from counting for a while.
func (t *transaction) pauseCounting(ctx context.Context, d time.Duration) error {
	return t.exec(ctx, `
		INSERT INTO clienterrors_state (name, value) VALUES ('groups_rest_until', (extract(epoch FROM clock_timestamp()) + $1::float8)::text)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, d.Seconds())
}
