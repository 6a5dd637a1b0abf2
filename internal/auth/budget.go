package auth

import (
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"
)

// Calls to the session URL that sign nobody in, per second and in a burst.
const (
	wastedPerClient, wastedPerClientBurst = 5, 30
	wastedInAll, wastedInAllBurst         = 20, 100
	maxClients                            = 10_000
)

// budget keeps a flood of bad credentials from becoming a flood on the app.
// Only wasted calls are charged, so good sessions are never rationed, and each
// client has a share, so one cannot shut the others out.
type budget struct {
	now     func() time.Time
	all     *rate.Limiter
	clients *otter.Cache[string, *rate.Limiter]
}

func newBudget(now func() time.Time) *budget {
	return &budget{
		now: now,
		all: rate.NewLimiter(wastedInAll, wastedInAllBurst),
		clients: otter.Must(&otter.Options[string, *rate.Limiter]{
			MaximumSize: maxClients, ExpiryCalculator: otter.ExpiryAccessing[string, *rate.Limiter](time.Minute),
		}),
	}
}

func (b *budget) allows(client string) bool {
	now := b.now()
	share, charged := b.clients.GetIfPresent(client)
	return b.all.TokensAt(now) >= 1 && (!charged || share.TokensAt(now) >= 1)
}

// halfLeft reports whether half of the budget, and of the client's share, is unspent.
func (b *budget) halfLeft(client string) bool {
	now := b.now()
	share, charged := b.clients.GetIfPresent(client)
	return b.all.TokensAt(now) >= wastedInAllBurst/2 && (!charged || share.TokensAt(now) >= wastedPerClientBurst/2)
}

// charge may run into debt, by as many calls as were running at once.
func (b *budget) charge(client string) {
	now := b.now()
	share, _ := b.clients.SetIfAbsent(client, rate.NewLimiter(wastedPerClient, wastedPerClientBurst))
	share.ReserveN(now, 1)
	b.all.ReserveN(now, 1)
}
