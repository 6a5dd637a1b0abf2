package scrub

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheShortcutsForFramesChangeNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		all := strings.Split(strings.ReplaceAll(choices, "{{}}", ""), " ")
		return all[random.IntN(len(all))]
	}
	for range 20_000 {
		var stack strings.Builder
		url := ""
		for range 1 + random.IntN(4) {
			if url == "" || random.IntN(2) == 0 {
				url = pick("https:// http:// app://") + pick("a.example 10.1.2.3:8080 localhost ana:pw@a.example ey{{}}Jabcdef.example") +
					pick("/assets /_next/static /home/ana /users/ana/.cache /share/xkqzjwpt /u/kowalska /ana-ruiz /a%20b /de89370400440532013000 /4155550191 /v2 /sk_li{{}}ve_a1b2c3") +
					pick("/index-BGjaYtjk.js /415-555-0191.js /a.js?v=1 /a.js?[query] /a.js? /a.json /marta-kowalska.js /gh{{}}p_a1b2c3d4e5.js /ana@example.com.js /page /token.js")
			}
			function := pick("a x3 onClick Object.password city $a.b e/onClick/< s</E3/< e/home/ana/< s/xkqzjwpt /ana-ruiz <pin/< AK{{}}IAa1b2c3d4 a5550191234 pin aB3dE6gH9jK2mN5p.aB3dE6gH9jK2mN5p")
			position := pick(":1:2 :8:1405421 :1:4155550191 :7")
			stack.WriteString([]string{"    at " + function + " (" + url + position + ")", function + "@" + url + position, "at async " + url + position, "at " + function + " (<anonymous>)"}[random.IntN(4)] + "\n")
		}
		quick := scanner{field: Stack, Scrubber: New(Options{}), known: NewKnown(pick("Kowalska -"))}
		thorough := quick
		thorough.readAll = true
		if got, want := quick.scrubWhole(stack.String()), thorough.scrubWhole(stack.String()); got != want {
			t.Fatalf("\n  in: %q\n got: %q\nwant: %q", stack.String(), got, want)
		}
	}
}
