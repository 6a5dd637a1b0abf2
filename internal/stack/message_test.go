package stack

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/scrub"
)

func read(message string) (string, Message) {
	template, m := ReadMessage(nil, &Trace{ErrorName: "Error", Message: message})
	return string(template), m
}

func TestStatusesInMessages(t *testing.T) {
	for want, messages := range map[int][]string{
		503: {
			"Request failed with status code 503", "HTTP 503 /api/cart", "HTTP error! status: 503", "503 Service Unavailable", "503",
			"Http failure response for https://a.test/api/cart: 503 OK", "GET /api/cart 503", "Could not load tickets (HTTP 503)",
			"Failed to load the cart: 503", "API error 503", "Request failed (503)", "Request failed: 503", "Server responded with 503",
			`[GET] "/api/cart": 503`, `Refused: {"status":503,"id":7}`, `{"status":503}`, "Response not successful: Received status code 503",
			"GET /api/cart failed with 503", "GraphQL Error (Code: 503): x", "Error 503: try again", "HTTP/1.1 503", "HTTP_503", "API 503: down",
			"Response code 503 (Service Unavailable)", "/api/cart -> 503", "Upload failed with 503 from the server",
		},
		0: {
			"Order 404 not found", "Cart with 500 items", "Invalid quantity: 500", "Request took 503 ms", "timeout of 500ms exceeded",
			"Request for 500 rows failed", "Price is 499.99", "Minified React error #418; visit it", "No row 422", "500 items left",
			"Unexpected token in JSON at position 404", "Error: 500 rows are missing", "API quota is at 429.5", "Invariant Violation: 404",
		},
	} {
		for _, message := range messages {
			if _, m := read(message); m.Status != want {
				t.Errorf("%q has status %d, want %d", message, m.Status, want)
			}
		}
	}
}

func TestAReasonPhraseDoesNotCount(t *testing.T) {
	with, _ := read("HTTP 500 Internal Server Error for /api/cart")
	if without, _ := read("HTTP 500 for /api/cart"); with != without {
		t.Errorf("%q is not %q", with, without)
	}
}

// Each message is tried with two numbers in place of "§".
func TestCodesAreNotValues(t *testing.T) {
	for isCode, messages := range map[bool][]string{
		true: {
			"NG0§", "Uncaught (in promise): Error: NG0§", "NG0§: inject() must be called", "Invariant Violation: § (see the docs)",
			"Minified React error #§; visit it", "Minified Redux error #§; visit it", "[Immer] minified error nr: §. Full error at",
			"WebSocket closed with code 1§", "duplicate key (code: 23§)", `{"code":§}`, `Refused: {"code":"E§"}`, "PGRST§ no rows", "E11§ duplicate key",
			"P2§: Unique constraint failed", "[AB§] No access", "Payment error §", "Invariant failed: §", "Error code: X§",
			"see https://go.apollo.dev/c/err#%7B%22version%22%3A%223.8.1%22%2C%22message%22%3A§%2C%22args%22%3A%5B%5D%7D",
		},
		false: {
			"Order § failed", "Order #§ failed", "SKU§ is out of stock", "No stock (SKU§)", "Order ORD-§ not found", "ORD-§: payment failed",
			"Invalid zip code 94§", "Unknown promo code SAVE§", "Error: § items failed", "Seat E§ is taken", "Sync error 1700000§", "Error: SKU§ is gone",
		},
	} {
		for _, message := range messages {
			_, a := read(strings.ReplaceAll(message, "§", "203"))
			_, b := read(strings.ReplaceAll(message, "§", "217"))
			if differ := a.Code != b.Code; differ != isCode {
				t.Errorf("%q: the number is a code: %v", message, differ)
			}
		}
	}
}

func TestCodesThatLookLikeAddresses(t *testing.T) {
	for message, isCode := range map[string]bool{
		"Firebase: Error (auth/wrong-password).": true, "billing/card-declined": true, "Denied (order/not-owner)": true,
		"https://svelte.dev/e/effect_orphan": true, "Unsupported type (image/png)": false, "No file users/alice": false, "Not found (users/li-wei)": false,
		"Bad type (application/octet-stream)": false, "No branch feature/new-cart": false, "No page /auth/login": false,
	} {
		if _, m := read(message); (m.Code != 0) != isCode {
			t.Errorf("%q: has a code: %v", message, !isCode)
		}
	}
}

func TestEndpoints(t *testing.T) {
	// Each case is "METHOD path status route".
	for request, want := range map[string]string{
		"GET https://a.test/api/articles/hello/comments?page=2 500 /": "/api/articles/*/comments",
		"GET /api/v2/orders/81/ 500 /":                                "/api/v2/orders/*",
		"POST /api/profiles/james/follow 500 /":                       "/api/profiles/*/follow",
		"GET /api/user/jake 500 /profile/jake?[query]":                "/api/user/*",
		"GET /api/user/jake 500 /profile/:name":                       "/api/user/*",
		"GET /api/user/jake 404 /":                                    "/api/user/*",
		"GET /users/alice 500 /":                                      "/users/*",
		"PUT /api/members/Bob 500 /team":                              "/api/members/*",
		"GET /users/search 500 /":                                     "/users/search",
		"GET /api/get-all-open-orders 500 /":                          "/api/get-all-open-orders",
		"POST /auth/send-password-reset-email 500 /":                  "/auth/send-password-reset-email",
		"POST /account/enable-2fa 500 /":                              "/account/enable-2fa",
		"POST /api/orders/7 500 /":                                    "/api/orders/*",
		"POST /api/orders/ord_81x 500 /":                              "/api/orders/*",
		"POST /v1/payments/81:refund 500 /":                           "/v1/payments/*:refund",
		"POST /v1/orders:search 500 /":                                "/v1/orders:search",
		"POST /v1/orders/shop:81 500 /":                               "/v1/orders/*",
		"DELETE /api/articles/welcome 500 /":                          "/api/articles/*",
		"POST /api/payments/refund 500 /billing/refund":               "/api/payments/refund",
		"GET /api/articles/feed 500 /":                                "/api/articles/feed",
		"GET /api/orders/notes/7 500 /":                               "/api/orders/notes/*",
		"GET /files/[token]/x 500 /":                                  "/files/*/x",
		"GET /api/settings/billing 500 /settings/billing":             "/api/settings/billing",
		"GET //a.test/trpc/post.list 500 /":                           "/trpc/post.list",
		"GET /blog/how-to-train-it 500 /":                             "/blog/*",
		"GET https://a.test 500 /":                                    "/",
		"GET  500 /":                                                  "",
	} {
		space := strings.LastIndexByte(request, ' ')
		if got := string(parseRequest(request[:space]).AppendEndpoint(nil, request[space+1:])); got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestEndpointsDifferUnlessInAnID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-z]{3,9}`)
		method, parent := rapid.SampledFrom([]string{"GET", "POST", "PUT"}).Draw(t, "method"), "/api/"+word.Draw(t, "collection")+"s/"
		endpoint := func(last string) string {
			return string(Request{Method: method, Path: parent + last, Status: 500}.AppendEndpoint(nil, "/"))
		}
		if a, b := word.Draw(t, "a"), word.Draw(t, "b"); a != b && !scrub.IsListedName(a) && endpoint(a) == endpoint(b) {
			t.Errorf("%s and %s are one endpoint", a, b)
		}
		id := rapid.StringMatching(`[a-f0-9]{0,30}[0-9]`)
		if a, b := id.Draw(t, "a"), id.Draw(t, "b"); endpoint(a) != endpoint(b) {
			t.Errorf("%s and %s are two endpoints", a, b)
		}
	})
}

func TestABeaconNeverChangesTheRequest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		own := rapid.SampledFrom([]string{"GET /api/tags 0", "POST /api/pay 0", "POST /cart/7 0", "GET /prices 0"}).Draw(t, "own")
		beacons := rapid.SliceOfN(rapid.StringMatching(`POST (/[g-z]{1,7}){1,3} 0`), 1, 4).Draw(t, "beacons")
		trace := Trace{ErrorName: "TypeError", Message: "Load failed", Route: "/cart"}
		trace.FailedRequests = rapid.Permutation(append(beacons, own)).Draw(t, "order")
		_, m := ReadMessage(nil, &trace)
		if got, _ := trace.Request(&m); got != parseRequest(own) {
			t.Errorf("got %v", got)
		}
	})
}

func TestSections(t *testing.T) {
	for route, want := range map[string]string{
		"/orders/7/edit": "/orders", "/en/shop/blue-mug": "/shop", "/#/cart": "/cart", "/index.html#!/cart/7": "/cart",
		"/settings/billing": "/settings/billing", "/app/7/inbox": "/app/inbox", "/": "/", "/#/": "/", "": "",
	} {
		if got := string(AppendSection(nil, route)); got != want {
			t.Errorf("%s: got %s, want %s", route, got, want)
		}
	}
}

func TestTheRequestThatFitsTheError(t *testing.T) {
	failed := []string{"POST /collect 0", "GET /api/tags 404", "GET /api/cart/7 500"}
	for heading, want := range map[string]string{
		"Object: Refused": "/api/tags", "Error: Request failed with status code 500": "/api/cart/7", "TypeError: Load failed": "/collect",
		"TypeError: annulé": "/collect", "Error: Request to /cart/8 failed": "/api/cart/7", "Error: HTTP 401": "", "Error: HTTP 404 /api/user": "",
	} {
		name, message, _ := strings.Cut(heading, ": ")
		trace := Trace{ErrorName: name, Message: message, FailedRequests: failed}
		_, m := ReadMessage(nil, &trace)
		if got, _ := trace.Request(&m); got.Path != want {
			t.Errorf("%s: got %q, want %q", heading, got.Path, want)
		}
	}
}
