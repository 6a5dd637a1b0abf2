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

// A new signature is stored only if it gets a token. There is one token bucket for each
// kind of signature, and they are tried in this order, so a flood empties only its own
// bucket. The number of the bucket is stored with the signature.
type bucketKind int16

const (
	// bucketManyUsers is for a signature that many users have hit. It has no limit.
	bucketManyUsers bucketKind = iota
	// bucketSeenAgain is for a signature that has been seen more than once.
	bucketSeenAgain
	// bucketSeenOnce is for a signature that shows no sign of a flood.
	bucketSeenOnce
	// bucketFlood is for any signature.
	bucketFlood
	// bucketJoinOnly is for a signature that may join a group, but not open one.
	bucketJoinOnly
	// bucketJoined pays back the token of a signature that has joined a group, as most of each release's do.
	bucketJoined
	bucketCount
)

var bucketLimits = [bucketCount]struct {
	burst float64
	every time.Duration
}{
	bucketManyUsers: {math.Inf(1), time.Second},
	bucketSeenAgain: {10_000, 10 * time.Second},
	bucketSeenOnce:  {200, 10 * time.Second},
	bucketFlood:     {400, time.Minute},
	bucketJoinOnly:  {200, time.Second},
	bucketJoined:    {50_000, time.Second},
}

const (
	// A signature has many users once they have set manyUserBits of 32 bits, which takes
	// about ten users, or once it has manyAnonymous reports without a user.
	manyUserBits  = 8
	manyAnonymous = 50
	// More new signatures than floodThreshold, from one user or one place in the code, are a sign of a flood.
	floodThreshold = 10
	// countsMemory is how long the admitted signatures count towards that threshold.
	countsMemory = time.Hour
	// rememberedBits gives the size of the memory of signatures: 4 MiB.
	rememberedBits = 19
)

// A floodLimiter decides which new signatures are stored. It bounds what a flood of
// unique errors can make, and lets a real bug through in the middle of one. Each
// process has its own.
type floodLimiter struct {
	buckets buckets
	// remembered holds what was seen of new signatures in earlier passes.
	remembered []occurrences
	// admitted counts the signatures that have been let through since admittedSince on a single report.
	admitted      signatureCounts
	admittedSince time.Time
}

func newFloodLimiter(now time.Time) *floodLimiter {
	return &floodLimiter{buckets: buckets{refilled: now}, admitted: newSignatureCounts(), admittedSince: now}
}

// occurrences sums up the reports of one signature.
type occurrences struct {
	// users has one bit set for each user, chosen by a hash.
	users uint32
	// check is 16 more bits of the signature's hash, which tell apart signatures that share a slot.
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
	bucket bucketKind
}

// wasSeenBefore reports whether the signatures of this kind have had more than one report.
func (k bucketKind) wasSeenBefore() bool { return k == bucketManyUsers || k == bucketSeenAgain }

// admit returns the signatures, among those of facts, that are to be stored.
func (l *floodLimiter) admit(facts []*block.Fact, now time.Time) (admitted []candidate) {
	l.buckets.refill(now)
	if now.Sub(l.admittedSince) > countsMemory {
		l.admitted, l.admittedSince = newSignatureCounts(), now
	}
	candidates, inBatch := l.gather(facts)
	// The likeliest to be real bugs come first.
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(bits.OnesCount32(b.users)-bits.OnesCount32(a.users), int(b.reports)-int(a.reports))
	})
	var seenOnce []*block.Fact
	for _, c := range candidates {
		l.remember(c)
		// A slow flood never passes the threshold within one batch. It is recognised from the
		// past hour's counts, but only once half of the bucket for signatures seen once is spent.
		inFlood := inBatch.looksLikeFlood(c.Fact) || l.admitted.looksLikeFlood(c.Fact) && l.buckets.spent[bucketSeenOnce] > bucketLimits[bucketSeenOnce].burst/2
		eligible := [...]bool{
			bucketManyUsers: bits.OnesCount32(c.users) >= manyUserBits || c.anonymous >= manyAnonymous,
			bucketSeenAgain: c.reports > 1,
			bucketSeenOnce:  !inFlood,
			bucketFlood:     true,
			bucketJoinOnly:  true,
		}
		for b, ok := range eligible {
			if ok && l.buckets.take(bucketKind(b)) {
				c.bucket = bucketKind(b)
				admitted = append(admitted, c)
				break
			}
		}
		if c.bucket == bucketSeenOnce || c.bucket == bucketFlood {
			seenOnce = append(seenOnce, c.Fact)
		}
	}
	for _, f := range seenOnce {
		l.admitted.add(f)
	}
	return admitted
}

// gather returns one candidate for each signature, and their counts by user and by place.
func (l *floodLimiter) gather(facts []*block.Fact) (candidates []candidate, inBatch signatureCounts) {
	inBatch = newSignatureCounts()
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

// remember stores c in its slot of the hash table. If the slot holds another signature with
// more reports, that one stays and loses one report. So a flood cannot evict a real bug at once.
func (l *floodLimiter) remember(c candidate) {
	if slot, check := l.slot(c.Signature); slot.check != check && slot.reports > c.reports {
		slot.reports--
	} else {
		*slot = c.occurrences
	}
}

// signatureCounts counts signatures by user and by the place in the code where they were thrown.
type signatureCounts struct{ users, sites map[int32]int }

func newSignatureCounts() signatureCounts { return signatureCounts{map[int32]int{}, map[int32]int{}} }

func (c signatureCounts) add(f *block.Fact) {
	c.users[f.User]++
	c.sites[stack.Site(f.Signature)]++
}

func (c signatureCounts) looksLikeFlood(f *block.Fact) bool {
	return c.users[f.User] > floodThreshold || c.sites[stack.Site(f.Signature)] > floodThreshold
}

// buckets holds all the token buckets. It is a plain value, so that a failed
// transaction can put back a copy.
type buckets struct {
	spent    [bucketCount]float64
	refilled time.Time
}

func (b *buckets) refill(now time.Time) {
	for i, limit := range bucketLimits {
		b.spent[i] = max(0, b.spent[i]-float64(now.Sub(b.refilled))/float64(limit.every))
	}
	b.refilled = now
}

func (b *buckets) take(from bucketKind) bool {
	ok := b.spent[from]+1 <= bucketLimits[from].burst
	if ok {
		b.spent[from]++
	}
	return ok
}

// joined gives a bucket back the token of a signature that has opened no group.
func (b *buckets) joined(bucket bucketKind) {
	if bucket != bucketManyUsers && b.take(bucketJoined) {
		b.spent[bucket] = max(0, b.spent[bucket]-1)
	}
}
