package retention

import (
	"context"
	"log/slog"
	"time"
)

// Run sweeps whenever the last sweep, by any process, is older than every,
// until ctx ends. So replicas share the work, and a restart does not put it off.
func (s Sweeper) Run(ctx context.Context, every time.Duration, log *slog.Logger) {
	ticker := time.NewTicker(min(max(every/4, 10*time.Millisecond), time.Minute))
	defer ticker.Stop()
	for {
		result, err := s.sweepIfOlder(ctx, every)
		if err != nil && ctx.Err() == nil {
			log.Error("the sweep failed", "cause", err)
		} else if result.Reports+result.SourceMaps > 0 {
			log.Info("swept", "reports", result.Reports, "sourceMaps", result.SourceMaps, "before", result.Cutoff)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}
