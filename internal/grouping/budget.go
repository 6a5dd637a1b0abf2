package grouping

import "time"

// allowance is one kind of admission of new signatures, with a budget of its
// own, so that a flood spends only that of its own kind.
type allowance int

const (
	// A signature seen once opens a group on the first allowance plus its number
	// of signs of a flood, or on any after that up to flooding.
	quiet allowance = iota
	oneSign
	twoSigns
	flooding
	// A signature seen more than once opens a group.
	repeated
	// A signature joins a group that is there, as each release's do.
	singleJoins
	repeatedJoins
	allowances
)

var limits = [allowances]struct {
	burst float64
	every time.Duration
}{
	quiet:         {200, 30 * time.Second},
	oneSign:       {100, time.Minute},
	twoSigns:      {100, 5 * time.Minute},
	flooding:      {400, 10 * time.Minute},
	repeated:      {10_000, 30 * time.Second},
	singleJoins:   {2_000, 5 * time.Second},
	repeatedJoins: {100_000, 2 * time.Second},
}

// budget is a token bucket for each allowance. It is a plain value so that a
// pass can spend from a copy.
type budget struct {
	spent [allowances]float64
	at    time.Time
}

func (b *budget) refill(now time.Time) {
	for a, limit := range limits {
		b.spent[a] = max(0, b.spent[a]-float64(now.Sub(b.at))/float64(limit.every))
	}
	b.at = now
}

func (b *budget) take(a allowance) bool {
	ok := b.spent[a]+1 <= limits[a].burst
	if ok {
		b.spent[a]++
	}
	return ok
}

// spend pays for c from the least precious allowance that it may use.
func (b *budget) spend(c candidate, joins bool) bool {
	switch {
	case joins && c.reports > 1 && b.take(repeatedJoins), joins && b.take(singleJoins), c.reports > 1 && b.take(repeated):
		return true
	}
	for a := flooding; a >= allowance(c.signs); a-- {
		if b.take(a) {
			return true
		}
	}
	return false
}
