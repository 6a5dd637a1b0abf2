package tally

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestBlockRoundTrip(t *testing.T) {
	for _, number := range []int64{0, -2, math.MaxInt64 >> BlockBits} {
		first := number << BlockBits
		facts := []Fact{
			{ID: first, Signature: math.MinInt64, Time: 1, Group: 7},
			{ID: first + 3, Signature: -1, Time: math.MaxInt64, Group: math.MaxInt32, User: "Zoë", Values: [facets]string{Route: strings.Repeat("/", 1200)}},
			{ID: first + BlockSize - 1, Signature: 5, Group: 1, Values: [facets]string{"1.0", "\x00", "", "/"}},
		}
		block := Pack(number, facts)
		if got := block.AppendFacts(nil); !slices.Equal(got, facts) {
			t.Errorf("got %v, want %v", got, facts)
		}
		block.Details = nil
		for i, f := range block.AppendFacts(nil) {
			if want := (Fact{ID: facts[i].ID, Signature: facts[i].Signature, Time: facts[i].Time, Group: facts[i].Group}); f != want {
				t.Errorf("without details got %v, want %v", f, want)
			}
		}
	}
}

// figures are what the store keeps, with users and breakdowns packed as it does.
type figures struct {
	groups     map[int32]Summary
	breakdowns map[int32][]byte
	users      map[string][]byte
	hours      map[[2]int32]int32
}

func newFigures() figures {
	return figures{map[int32]Summary{}, map[int32][]byte{}, map[string][]byte{}, map[[2]int32]int32{}}
}

func (f figures) apply(before, after []Fact) {
	diff := Compare(before, after)
	h := diff.Hours()
	for i, n := range h.Reports {
		f.hours[[2]int32{h.Groups[i], h.Hours[i]}] += n
	}
	for user, change := range diff.Users() {
		f.users[user] = diff.ApplyUser(f.users[user], *change)
	}
	for id, change := range diff.Groups {
		s := f.groups[id]
		s.Breakdown = UnpackBreakdown(f.breakdowns[id])
		if s.Apply(change) {
			s.Span = Span{}
			for _, fact := range after {
				if fact.Group == id {
					s.Include(&fact)
				}
			}
		}
		f.breakdowns[id] = s.Breakdown.Pack()
		f.groups[id] = s
	}
	maps.DeleteFunc(f.hours, func(_ [2]int32, n int32) bool { return n == 0 })
	maps.DeleteFunc(f.users, func(_ string, packed []byte) bool { return len(packed) == 0 })
}

// changed deletes, adds, rewrites and regroups some of 400 facts.
func changed(facts []Fact, random *rand.Rand, routes int) (after []Fact) {
	gone := random.IntN(100)
	for id := range int64(400) {
		i, found := slices.BinarySearchFunc(facts, id+1, func(f Fact, id int64) int { return int(f.ID - id) })
		f := Fact{
			ID: id + 1, Time: 1 + random.Int64N(5*3600e6), Group: 1 + 100*random.Int32N(4), User: strings.Repeat("u", random.IntN(40)),
			Values: [facets]string{Version: strings.Repeat("1", random.IntN(3)), Route: fmt.Sprint(random.IntN(routes))},
		}
		switch roll := random.IntN(100); {
		case roll < gone:
			continue
		case found && roll%5 == 0:
			group := f.Group
			f = facts[i]
			f.Group = group
		case found && roll%5 > 1:
			f = facts[i]
		}
		after = append(after, f)
	}
	return after
}

func TestStepsGiveTheFiguresOfOneCount(t *testing.T) {
	random, stepwise := rand.New(rand.NewPCG(1, 2)), newFigures()
	var facts []Fact
	for range 200 {
		next := changed(facts, random, MaxShares)
		stepwise.apply(facts, next)
		facts = next

		whole := newFigures()
		whole.apply(nil, facts)
		if !reflect.DeepEqual(stepwise.users, whole.users) || !maps.Equal(stepwise.hours, whole.hours) {
			t.Fatalf("got %v, want %v", stepwise, whole)
		}
		for id, got := range stepwise.groups {
			users := map[string]bool{}
			for _, f := range facts {
				if f.Group == id && f.User != "" {
					users[f.User] = true
				}
			}
			want := whole.groups[id]
			if got.Users != int64(len(users)) || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("group %d of %d users: got %v, want %v", id, len(users), got, want)
			}
		}
	}
}

// Were a count too high, its value would outlive the last report that has it.
func TestBreakdownIsBoundedAndNeverAboveTheTruth(t *testing.T) {
	random, f := rand.New(rand.NewPCG(3, 4)), newFigures()
	var facts []Fact
	for range 200 {
		next := changed(facts, random, 3*MaxShares)
		f.apply(facts, next)
		facts = next
		truth := map[string]int64{}
		for _, fact := range facts {
			truth[fmt.Sprint(fact.Group, "/", fact.Values[Route])]++
		}
		for id, s := range f.groups {
			for i, share := range s.Breakdown[Route] {
				if i >= MaxShares || share.Count > truth[fmt.Sprint(id, "/", share.Value)] {
					t.Fatalf("share %d of group %d is %v", i, id, share)
				}
			}
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add((&Breakdown{Route: {{"/cart", 300}}}).Pack())
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		breakdown := UnpackBreakdown(data)
		if again := UnpackBreakdown(breakdown.Pack()); !reflect.DeepEqual(again, breakdown) {
			t.Errorf("%v became %v", breakdown, again)
		}
		block := Block{Groups: []int32{1, 0, 2}, Keys: data, Details: data}
		if facts := block.AppendFacts(nil); len(facts) != min(2, len(data)/keySize) {
			t.Errorf("%d facts", len(facts))
		}
	})
}
