package grouping

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

func TestBugThatManyUsersHitIsAdmittedWhateverWasSpent(t *testing.T) {
	now, random := time.Now(), rand.New(rand.NewPCG(1, 2))
	limiter := newFloodLimiter(now)
	// report returns how many signatures are admitted to open a group.
	report := func(signatures []int64, times int, user func() int32) (admitted int) {
		var facts []*block.Fact
		for range times {
			for _, signature := range signatures {
				facts = append(facts, &block.Fact{Signature: signature, User: user()})
			}
		}
		for _, c := range limiter.admit(facts, now) {
			if c.bucket != bucketJoinOnly {
				admitted++
			}
		}
		return admitted
	}
	kinds := func(n int) []int64 { return collect.Pluck(make([]int, n), func(int) int64 { return random.Int64() }) }
	anyUser := func() int32 { return 1 + random.Int32N(5000) }

	if admitted := report(kinds(30_000), 3, anyUser); admitted != 10_600 {
		t.Errorf("%d kinds of a flood were admitted", admitted)
	}
	if admitted := report(kinds(60), 300, anyUser); admitted != 60 {
		t.Errorf("%d of 60 bugs with 300 users were admitted", admitted)
	}
	if admitted := report(kinds(60), 300, func() int32 { return 0 }); admitted != 60 {
		t.Errorf("%d of 60 bugs with 300 anonymous reports were admitted", admitted)
	}
	if admitted := report(kinds(60), 300, func() int32 { return 7 }); admitted != 0 {
		t.Errorf("%d kinds from one user were admitted", admitted)
	}

	// Its users may come one at a time, while the flood goes on.
	slow, passes := kinds(1), 1
	for ; report(slow, 1, anyUser) == 0 && passes < 100; passes++ {
		report(kinds(10_000), 1, anyUser)
	}
	if passes > 20 {
		t.Errorf("a bug needed %d users", passes)
	}
}
