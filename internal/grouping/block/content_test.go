package block

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func covers(stored, wanted *BloomFilter) bool {
	for i := range wanted {
		if stored[i]&wanted[i] != wanted[i] {
			return false
		}
	}
	return true
}

func TestAProbeFindsExactlyItsFactsAndPassesTheBloomFilter(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	texts := []string{"", "Größe", "GRÖßE fehlt", "/", "/cart", "ΣΟΦΟΣ", "σοφος 7", "req-1"}
	text := func() string { return texts[random.IntN(len(texts))] }
	fold := func(text string) []byte { return AppendFolded(nil, []byte(text)) }
	for range 50 {
		facts := someFacts(random, 0)
		type report struct{ message, user, request, plan string }
		reports := make([]report, len(facts))
		for i := range facts {
			r := report{text(), text(), text(), text()}
			reports[i], facts[i].Route = r, text()
			facts[i].Content = &Content{ErrorText{Message: r.message}, KeyOf([]byte(r.user)), KeyOf([]byte(r.request)), nil}
			if r.plan != "" {
				facts[i].Content.Tags = []Tag{TagOf([]byte("n"), []byte{byte(i)}), TagOf([]byte("plan"), []byte(r.plan))}
			}
		}
		b, wanted := Pack(facts, new(BloomFilter)), strings.ToLower(texts[1+random.IntN(len(texts)-1)])
		for name, c := range map[string]struct {
			Probe
			finds func(i int) bool
		}{
			"text": {Probe{Text: fold(wanted)}, func(i int) bool {
				return bytes.Contains(fold(reports[i].message), fold(wanted)) || bytes.Contains(fold(facts[i].Route), fold(wanted))
			}},
			"route":   {Probe{Route: fold(wanted)}, func(i int) bool { return strings.EqualFold(facts[i].Route, wanted) }},
			"user":    {Probe{User: KeyOf([]byte(wanted))}, func(i int) bool { return strings.EqualFold(reports[i].user, wanted) }},
			"request": {Probe{Request: KeyOf([]byte(wanted))}, func(i int) bool { return strings.EqualFold(reports[i].request, wanted) }},
			"tag":     {Probe{Tag: TagOf([]byte("PLAN"), []byte(wanted)).Key}, func(i int) bool { return strings.EqualFold(reports[i].plan, wanted) }},
		} {
			for i, found := range b.Find(&c.Probe) {
				if found != c.finds(i) || found && !covers(b.BloomFilter, c.BloomFilters()[0]) {
					t.Fatalf("%s %q: found is %v for %+v", name, wanted, found, reports[i])
				}
			}
		}
	}
}

func FuzzTagsAreReadAsJSONReadsThem(f *testing.F) {
	f.Add("plan", "pro", "end", ", ")
	f.Add(`a": "b`, `\`, "", "}")
	f.Fuzz(func(t *testing.T, key1, value1, key2, value2 string) {
		quote := func(text string) string {
			quoted, _ := json.Marshal(text)
			return string(quoted)
		}
		object := []byte("{" + quote("1"+key1) + ": " + quote(value1) + ", " + quote("2"+key2) + ": " + quote(value2) + "}")
		var decoded map[string]string
		if err := json.Unmarshal(object, &decoded); err != nil {
			t.Fatal(err)
		}
		got := AppendTags(nil, object)
		for key := range maps.Keys(decoded) {
			if len(got) != len(decoded) || !slices.Contains(got, TagOf([]byte(key), []byte(decoded[key]))) {
				t.Errorf("%s gave %v", object, got)
			}
		}
		if other := AppendTags(nil, []byte(`{"a": `+quote(value1)+`, "b": 1}`)); len(other) > 0 {
			t.Errorf("an object with a number gave %v", other)
		}
	})
}
