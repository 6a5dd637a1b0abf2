package stack

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNamesWithAContentHash(t *testing.T) {
	for name := range strings.FieldsSeq(`assets/index-BGjaYtjk.js CheckoutPage-wdkK5aI0.js index-D_a-9xQz.js BGjaYtjk.js 2.CkX0aBcd.js
		main.7849ac44.js main.7849ac44.chunk.js 680.8bd3fc.js page-0a1b2c3d4e5f6a7b.js 4bd1b696-1234567890123456.js settings-ISDTOFVE.js
		1bmc31qcyypuc.js 32gx9jov6-a-s.js 431vcoz5gwxxo.js turbopack-3rh6aw8qaij42.js app.a1b2c3d4.min.mjs`) {
		if !HasContentHash(name) {
			t.Errorf("%s has a hash", name)
		}
	}
	for name := range strings.FieldsSeq(`main.js app.min.js checkout.js Checkout.js app-checkout.js page-Checkout.js page-UserList.js
		Settings.js views-Error404.js app.facade.js vendor-react18x.js jquery-3.7.1.min.js 404-not-found.js 2fa-challenge.js 680.js
		polyfills-es2015.js main-v2-final.js remoteEntry.js service-worker.js lib-sha256js.js 0a1b2c3d4e/main.js app-1.12.0-beta.1.js`) {
		if HasContentHash(name) {
			t.Errorf("%s has no hash", name)
		}
	}
}

// A hash that happens to read like a word is missed, and its script then needs a version.
func TestFewRandomHashesAreMissed(t *testing.T) {
	const upper, lower, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789"
	const base64 = upper + lower + digits + "-_"
	random := rand.New(rand.NewPCG(5, 6))
	for bundler, c := range map[string]struct {
		prefix, first, rest string
		length              int
	}{
		"Vite":      {"index-", "BCD", base64, 8},
		"esbuild":   {"chunk-", upper + "234567", upper + "234567", 8},
		"webpack":   {"main.", digits + "abcdef", digits + "abcdef", 8},
		"Turbopack": {"", "01234", digits + lower + "-_", 13},
	} {
		const names = 20_000
		missed := 0
		for range names {
			hash := []byte{c.first[random.IntN(len(c.first))]}
			for len(hash) < c.length {
				hash = append(hash, c.rest[random.IntN(len(c.rest))])
			}
			if !HasContentHash(c.prefix + string(hash) + ".js") {
				missed++
			}
		}
		if t.Logf("%s: %d of %d missed", bundler, missed, names); missed > names/500 {
			t.Fail()
		}
	}
}
