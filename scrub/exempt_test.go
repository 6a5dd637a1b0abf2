package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestFramesStay(t *testing.T) {
	keeps(t,
		"z@app.test.js:3:4\n    at f (https://a.example.com/index-eyJk3f9a.js:1:2)",
		"    at Module.12345678 (https://d1234567890abc.cloudfront.net/2.48213907.chunk.js:1:2345678)",
		"    at Object.password (http://192.168.1.20:8081/js/token.js:10:4)",
		"x@moz-extension://54cd781b-11ba-4749-9cf9-d1727b1c39c0/content.js:1:2",
		"    at blob:https://app.example.com/54cd781b-11ba-4749-9cf9-d1727b1c39c0:1:200",
		"    at eval (eval at f (https://a.example.com/a.js:1:2345678), <anonymous>:1:3456789)",
		"f@debugger eval code:1:2345678",
		"    at anonymous (address at index.android.bundle:1:1234567)",
		"    at _ZN4core3ptr13drop_in_place17h3f2a9c1b7d4e5f60E (wasm://wasm/12345678:wasm-function[12]:0x1234)",
		"Unable to preload /assets/Checkout-3f2a9c1b7d4e5f60a1b23f2a9c1b7d4e5f60.css at main.js:1:2345678",
	)
}

func TestNumbersDressedAsFrames(t *testing.T) {
	removes(t, scrub.Number,
		"    at f (https://a.example.com/a.js:⟦5550191⟧)",
		"name:3:⟦4155550191⟧\n    at name:3:⟦5550191⟧",
		"    at ⟦4155550191⟧ (https://a.example.com/u/⟦4155550191⟧/a.js:1:⟦4155550191⟧)",
		"    at f (http://a ⟦4155550191⟧ b/a.js:1:2)",
		"f@https://a.example.com/⟦4155550191⟧/a.js:1:2\ng@https://a.example.com/⟦4155550191⟧/a.js:3:4",
		"f@https://a.example.com/a.js:1:2\ng@https://a.example.com/⟦4155550191⟧/a.js:3:4",
	)
}

func TestTokensDressedAsFrames(t *testing.T) {
	removes(t, scrub.Token,
		"    at ⟦a8Kd92LsQp0Zx7Vb3Nm5Tr1Yw6Ue4Ic9Oh⟧ (https://a.example.com/a.js:1:2)",
		"    at f (https://a.example.com/reset/⟦3f2a9c1b7d4e5f60a1b23f2a9c1b7d4e⟧:1:2)",
		"    at f (https://a.example.com/⟦sk_li{{}}ve_jXGdqwER⟧.js:1:2)",
	)
}
