package figures

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

// rebuildWait is how long after the start a read waits for the figures to be rebuilt.
const rebuildWait = 5 * time.Second

// Rebuilding reports whether the figures are incomplete, because the reports are
// being counted again after an upgrade.
func (rd *Reader) Rebuilding(ctx context.Context) (rebuilding bool, err error) {
	if rd.rebuilt.Load() {
		return false, nil
	}
	rebuilding, err = grouping.Rebuilding(ctx, rd.pool)
	rd.rebuilt.Store(err == nil && !rebuilding)
	return rebuilding, err
}

// awaitRebuild spares the first readers after an upgrade incomplete figures, where
// the table is small enough to be counted within moments.
func (rd *Reader) awaitRebuild(ctx context.Context) {
	for time.Since(rd.started) < rebuildWait {
		// If this fails, the read that follows does too.
		if rebuilding, _ := rd.Rebuilding(ctx); !rebuilding {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
