package figures

import (
	"math/rand/v2"
	"testing"
)

func TestChanceAloneSeldomMakesAStandout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(total int64, share float64) proportion {
		p := proportion{total: total}
		for range total {
			if random.Float64() < share {
				p.reports++
			}
		}
		return p
	}
	const trials = 5000
	var byChance, missed int
	for range trials {
		share := random.Float64()
		if standsOut(draw(5+random.Int64N(50), share), draw(5+random.Int64N(300), share)) {
			byChance++
		}
		if !standsOut(draw(30, 0.9), draw(100, 0.1)) {
			missed++
		}
	}
	if byChance > trials/1000 || missed > trials/100 {
		t.Errorf("of %d trials, %d stood out by chance, and %d clear cases were missed", trials, byChance, missed)
	}
}
