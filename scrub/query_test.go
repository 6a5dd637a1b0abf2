package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestQuery(t *testing.T) {
	removes(t, scrub.Query,
		"https://a.example.com/p#⟦:~:text=abcd⟧ and /p#⟦a[b]=c⟧",
		"Failed to fetch https://a.example.com/search?⟦q=a b&near=c⟧ twice",
		`from "/reset?⟦code=p3Bm⟧" to /a?⟦x⟧ or example.com?⟦abcd⟧`,
		"https://a.example.com/cb#⟦access_token=abcd&state=e⟧ failed",
		"    at init (https://a.example.com/embed.js?⟦next=https://b.example.com:8443/c⟧:12:340)",
		"f@https://a.example.com/a.js?⟦v=1⟧:1:2\ng@https://a.example.com/a.js?⟦v=1⟧:3:4567890",
	)
}

func TestWhatIsNoQuery(t *testing.T) {
	keeps(t,
		"'#form[name=a' is not a valid selector",
		"Did you mean user?.name? Is it saved?Try a ? b : c",
		"/colou?r/ and /^(?:a|b)+?c/ and /users/:id? and WHERE id=? AND x=?",
		`<?xml version="1.0"?> https://react.dev/link/hydration#details`,
	)
}
