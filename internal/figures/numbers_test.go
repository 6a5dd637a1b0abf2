package figures

import (
	"math/rand/v2"
	"testing"

	"github.com/clienterrors/clienterrors/internal/collect"
)

func TestNumberSetCountsEachNumberOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, highest := range []int32{1, 70, 5000, 1_000_000} {
		var numbers numberSet
		want := collect.Set[int32]{}
		for i := range int32(3000) {
			n := 1 + random.Int32N(highest+i/100)
			numbers.add(n)
			if other := 1 + random.Int32N(highest); numbers.has(other) != (want[other] || other == n) {
				t.Fatalf("up to %d: it is wrong about %d", highest, other)
			}
			if want[n] = true; i%100 == 0 && numbers.size() != int64(len(want)) {
				t.Fatalf("up to %d: the size is %d, and not %d", highest, numbers.size(), len(want))
			}
		}
	}
}
