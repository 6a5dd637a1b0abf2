package sessions

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestNoSequenceOfUpdatesGoesPastALimit(t *testing.T) {
	random, limit := rand.New(rand.NewPCG(4, 4)), LimitFor(30)
	a := allowances{limit: limit}
	a.turnTo(time.Unix(3600, 0))
	counted := map[int64]Counts{}
	for range 200_000 {
		caller, started := random.Int64N(5000), random.Int64N(1<<random.IntN(12))
		u := a.grant(caller, Update{
			Release: Release{Version: fmt.Sprint(random.IntN(1000))}, Started: started, Crashed: random.Int64N(started/4 + 2), Signature: random.Int64(),
		})
		sum := Counts{counted[caller].Started + u.Started, counted[caller].Crashed + u.Crashed}
		if counted[caller] = sum; sum.Started > limit.Sessions || sum.Crashed > limit.Crashed {
			t.Fatalf("one caller counts for %+v", sum)
		}
	}
	if len(a.releases) != maxReleases || len(a.signatures) != maxSignatures {
		t.Errorf("it holds %d releases and %d signatures", len(a.releases), len(a.signatures))
	}
}
