package grouping

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// A budget pays for one kind of new signature, so that a flood spends only the
// budget of its own kind. Its number is stored with the signature.
type budget int16

const (
	// free pays for a signature that many users have hit. It has no limit.
	free budget = iota
	// repeated pays for a signature that has been seen more than once.
	repeated
	// single pays for a signature that shows no sign of a flood.
	single
	// flooding pays for any signature.
	flooding
	// trial pays for a signature that may join a group, but not open one.
	trial
	// joining takes over the cost of a signature that has joined a group, as most of each release's do.
	joining
	budgetCount
)

var budgetLimits = [budgetCount]struct {
	burst float64
	every time.Duration
}{
	free:     {math.Inf(1), time.Second},
	repeated: {10_000, 10 * time.Second},
	single:   {200, 10 * time.Second},
	flooding: {400, time.Minute},
	trial:    {200, time.Second},
	joining:  {50_000, time.Second},
}

const (
	// A signature is free once its users have set manyUserBits of 32 bits, which takes
	// about ten users, or once it has manyAnonymous reports without a user.
	manyUserBits  = 8
	manyAnonymous = 50
	// More new signatures than crowd, from one user or one place in the code, are a sign of a flood.
	crowd = 10
	// crowdMemory is how long the admitted signatures count towards a crowd.
	crowdMemory = time.Hour
	// rememberedBits gives the size of the memory of signatures: 4 MiB.
	rememberedBits = 19
)

// A floodLimiter decides which new signatures are stored. It bounds what a flood of
// unique errors can make, and lets a real bug through in the middle of one. Each
// process has its own.
type floodLimiter struct {
	budgets budgets
	// remembered holds what was seen of new signatures in earlier passes.
	remembered []occurrences
	// admitted counts the signatures that have been let through since admittedSince on a single report.
	admitted      crowds
	admittedSince time.Time
}

func newFloodLimiter(now time.Time) *floodLimiter {
	return &floodLimiter{budgets: budgets{refilled: now}, admitted: newCrowds(), admittedSince: now}
}

// occurrences sums up the reports of one signature.
type occurrences struct {
	// users has one bit set for each user, chosen by a hash.
	users              uint32
	check              uint16
	reports, anonymous uint8
}

func (o *occurrences) add(f *block.Fact) {
	const goldenRatio = 0x9E3779B9
	o.reports = min(o.reports, math.MaxUint8-1) + 1
	if f.User == 0 {
		o.anonymous = min(o.anonymous, math.MaxUint8-1) + 1
	} else {
		o.users |= 1 << (uint32(f.User) * goldenRatio >> 27)
	}
}

// A candidate is a new signature, with its first report in a batch.
type candidate struct {
	*block.Fact
	occurrences
	paidBy budget
}

// admit returns the signatures, among those of facts, that are to be stored.
func (l *floodLimiter) admit(facts []*block.Fact, now time.Time) (admitted []candidate) {
	l.budgets.refill(now)
	if now.Sub(l.admittedSince) > crowdMemory {
		l.admitted, l.admittedSince = newCrowds(), now
	}
	candidates, inBatch := l.gather(facts)
	// The likeliest to be real bugs come first.
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(bits.OnesCount32(b.users)-bits.OnesCount32(a.users), int(b.reports)-int(a.reports))
	})
	var singles []*block.Fact
	for _, c := range candidates {
		l.remember(c)
		// A flood that comes too slowly to crowd one batch can spend only half of that budget.
		crowded := inBatch.isCrowded(c.Fact) || l.admitted.isCrowded(c.Fact) && l.budgets.spent[single] > budgetLimits[single].burst/2
		eligible := [...]bool{
			free:     bits.OnesCount32(c.users) >= manyUserBits || c.anonymous >= manyAnonymous,
			repeated: c.reports > 1,
			single:   !crowded,
			flooding: true,
			trial:    true,
		}
		for b, ok := range eligible {
			if ok && l.budgets.take(budget(b)) {
				c.paidBy = budget(b)
				admitted = append(admitted, c)
				break
			}
		}
		if c.paidBy == single || c.paidBy == flooding {
			singles = append(singles, c.Fact)
		}
	}
	for _, f := range singles {
		l.admitted.add(f)
	}
	return admitted
}

// gather returns one candidate for each signature, and how they crowd together.
func (l *floodLimiter) gather(facts []*block.Fact) (candidates []candidate, inBatch crowds) {
	inBatch = newCrowds()
	indexes := make(map[int64]int, len(facts)/4)
	for _, f := range facts {
		i, ok := indexes[f.Signature]
		if !ok {
			slot, check := l.slot(f.Signature)
			c := candidate{Fact: f, occurrences: occurrences{check: check}}
			if slot.check == check {
				c.occurrences = *slot
			}
			i = len(candidates)
			indexes[f.Signature], candidates = i, append(candidates, c)
			inBatch.add(f)
		}
		candidates[i].add(f)
	}
	return candidates, inBatch
}

func (l *floodLimiter) slot(signature int64) (slot *occurrences, check uint16) {
	if l.remembered == nil {
		l.remembered = make([]occurrences, 1<<rememberedBits)
	}
	hash := uint64(signature) * 0x9E3779B97F4A7C15
	return &l.remembered[hash>>(64-rememberedBits)], uint16(hash >> 24)
}

// remember stores what is known of c. It only wears down another signature that
// has more reports, so that a flood does not wipe out the memory of a real bug.
func (l *floodLimiter) remember(c candidate) {
	if slot, check := l.slot(c.Signature); slot.check != check && slot.reports > c.reports {
		slot.reports--
	} else {
		*slot = c.occurrences
	}
}

// crowds counts signatures by user and by the place in the code where they were thrown.
type crowds struct{ users, sites map[int32]int }

func newCrowds() crowds { return crowds{map[int32]int{}, map[int32]int{}} }

func (c crowds) add(f *block.Fact) {
	c.users[f.User]++
	c.sites[stack.Site(f.Signature)]++
}

func (c crowds) isCrowded(f *block.Fact) bool {
	return c.users[f.User] > crowd || c.sites[stack.Site(f.Signature)] > crowd
}

// budgets is a token bucket for each budget. It is a plain value, so that a failed
// transaction can put back a copy.
type budgets struct {
	spent    [budgetCount]float64
	refilled time.Time
}

func (b *budgets) refill(now time.Time) {
	for i, limit := range budgetLimits {
		b.spent[i] = max(0, b.spent[i]-float64(now.Sub(b.refilled))/float64(limit.every))
	}
	b.refilled = now
}

func (b *budgets) take(from budget) bool {
	ok := b.spent[from]+1 <= budgetLimits[from].burst
	if ok {
		b.spent[from]++
	}
	return ok
}

// joined gives a budget back what it paid for a signature that has opened no group.
func (b *budgets) joined(paidBy budget) {
	if paidBy != free && b.take(joining) {
		b.spent[paidBy] = max(0, b.spent[paidBy]-1)
	}
}
