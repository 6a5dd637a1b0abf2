package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestRoute(t *testing.T) {
	for route, want := range map[string]string{
		"/search?q=clinic#top":                    "/search",
		"https://qa@a.example.com:8443/b?c":       "/b",
		"https://a.example/#/cart?x=1":            "/#/cart",
		"https://a.example#!/cart#top":            "/#!/cart",
		"/app?lang=de#/orders;sid=4/17":           "/app#/orders/17",
		"/#/access_token=a8Kd92Ls":                "/",
		"/basket;jsessionid=1DC4/items":           "/basket/items",
		"/u/ana%40example.com/calls/+14155550168": "/u/[email]/calls/[number]",
		"/reset/token/a8Kd92Ls":                   "/reset/token/[secret]",
		"/verify/otp/482913":                      "/verify/otp/[secret]",
		"/users/42/tokens/17":                     "/users/42/tokens/17",
		"/home/ana/settings":                      "/home/ana/settings",
		"/docs/v2.14.0/2025-04-30":                "/docs/v2.14.0/2025-04-30",
		"file:///Users/ana/app/index.html":        "/Users/[secret]/app/index.html",
		"//a.example.com/b":                       "",
		`/\a.example.com`:                         "",
		"settings":                                "",
		"about:blank":                             "",
		"https://a.example.com":                   "",
	} {
		cleansTo(t, scrub.Route, route, want)
	}
}
