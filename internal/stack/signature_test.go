package stack

import (
	"strings"
	"testing"
)

func TestSignature(t *testing.T) {
	sign := func(message string) int64 {
		return Signature(Trace{ErrorName: "Error", Message: message, Stack: "Error: " + message + "\n    at a (https://a.test/a.js:1:2)"})
	}
	for _, same := range [][2]string{
		{`Order 7 of "Li Wei" failed`, `Order 1042 of "Sean O'Neill" failed`},
		{"No user [email]", "No user 0b9e-4f1c"},
		{"Loading /orders/7 took 1.5 s", "Loading https://a.test/cart took 20 s"},
		{`Refused: {"id":"a"}`, `Refused: {"id":"b"}`},
		{`{"code":"LOCKED","id":7}`, `{"code":"LOCKED","id":81}`},
	} {
		if sign(same[0]) != sign(same[1]) {
			t.Errorf("%q differ", same)
		}
	}
	for _, two := range [][2]string{
		{"Can't save, it's locked", "Can't load, it's locked"},
		{"Minified React error #31", "Minified React error #185"},
		{`{"code":"LOCKED"}`, `{"code":"GONE"}`},
	} {
		if a, b := sign(two[0]), sign(two[1]); a == b || Site(a) != Site(b) {
			t.Errorf("%q should share their site alone", two)
		}
	}
}

var usual = Trace{
	Scope: "window.error", ErrorName: "TypeError", Message: "Cannot read properties of undefined (reading 'name')", AppVersion: "1.0.0",
	Stack: "TypeError: Cannot read properties of undefined (reading 'name')" +
		strings.Repeat("\n    at Cp (https://shop.test/assets/index-uuMDpqb3.js:8:48166)", 10),
}

func TestSignatureDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Signature(usual) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSignature(b *testing.B) {
	for b.Loop() {
		Signature(usual)
	}
}
