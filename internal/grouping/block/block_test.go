package block

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func someFacts(random *rand.Rand, number int64) (facts []Fact) {
	texts := []string{"", "a", "Größe", string(make([]byte, 300))}
	text := func() string { return texts[random.IntN(len(texts))] }
	for slot := range int64(Size) {
		if slot == Size-1 || random.IntN(4) > 0 || number == 0 {
			facts = append(facts, Fact{
				Position: Position{random.Int64N(1 << 57), number<<Bits + slot}, Signature: int64(random.Uint64()),
				Group: random.Int32(), User: random.Int32N(3), Details: Details{text(), text(), text()},
				Origin: &Origin{text(), text(), text(), random.IntN(2) == 0, random.IntN(2) == 0},
			})
		}
	}
	return facts
}

func TestUnpackUndoesPack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, number := range []int64{0, 1, -2, 1<<55 - 1} {
		facts := someFacts(random, number)
		b := Pack(facts, nil)
		if got, err := b.Unpack(nil); err != nil || !reflect.DeepEqual(got, facts) {
			t.Errorf("block %d came back changed: %v", number, err)
		}
		b.Format++
		if _, err := b.Unpack(nil); err == nil {
			t.Error("a newer format was read")
		}
	}
}

func FuzzUnpack(f *testing.F) {
	b := Pack(someFacts(rand.New(rand.NewPCG(1, 2)), 1)[:3], nil)
	f.Add(b.Facts, b.Details, b.Signatures)
	f.Add(b.Facts[:len(b.Facts)-1], b.Details, b.Signatures)
	f.Fuzz(func(t *testing.T, facts, details, signatures []byte) {
		b := Block{Number: 1, Format: Format, Facts: facts, Details: details, Signatures: signatures}
		got, err := b.Unpack(nil)
		if err == nil && slices.ContainsFunc(got, func(f Fact) bool { return Of(f.ID) != 1 || f.Origin == nil }) {
			t.Errorf("unpacked %+v", got)
		}
	})
}

func TestUserReportsFollowAnyChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var packed []byte
	reports, users := map[int32]int32{}, map[int32]int64{}
	for round := range 500 {
		var changes []GroupCount
		for group := int32(0); group < 600; group += 100 {
			change := random.Int32N(4) - min(reports[group], 2)
			if round%50 == 49 {
				change = -reports[group]
			} else if random.IntN(2) == 0 {
				continue
			}
			changes, reports[group] = append(changes, GroupCount{group, change}), reports[group]+change
		}
		packed = AddUserReports(packed, changes, func(group int32, change int64) { users[group] += change })
		maps.DeleteFunc(reports, func(_, n int32) bool { return n == 0 })
		for group := int32(0); group < 600; group += 100 {
			if users[group] != int64(min(reports[group], 1)) || (packed == nil) != (len(reports) == 0) {
				t.Fatalf("round %d: users %v for reports %v", round, users, reports)
			}
		}
	}
}
