package scrub_test

import (
	"fmt"

	"github.com/clienterrors/clienterrors/scrub"
)

func Example() {
	scrubber := scrub.New(scrub.Options{})
	stack := `Error: login failed for {"user":"ana%40example.com","password":"x y"} on 2025-03-14
    at submit (https://shop.example.com/assets/2.48213907.chunk.js?v=7:1:2345678)`
	fmt.Println(scrubber.Clean(scrub.Stack, stack, 4000))
	// Output:
	// Error: login failed for {"user":"[email]","password":"[secret]"} on 2025-03-14
	//     at submit (https://shop.example.com/assets/2.48213907.chunk.js?[query]:1:2345678)
}

func ExampleScrubber_Clean_route() {
	scrubber := scrub.New(scrub.Options{})
	fmt.Println(scrubber.Clean(scrub.Route, "https://shop.example.com/orders/88412077/items?coupon=STAFF", 300))
	// Output: /orders/[number]/items
}

func ExampleOptions() {
	scrubber := scrub.New(scrub.Options{
		Keys:     []string{"member_no"},
		OnRemove: func(kind scrub.Kind) { fmt.Println("removed:", kind) },
	})
	fmt.Println(scrubber.Clean(scrub.Message, "no plan for memberNo=A7", 0))
	// Output:
	// removed: secret
	// no plan for memberNo=[secret]
}
