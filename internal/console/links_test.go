package console

import (
	"net/url"
	"testing"
)

func linksOf(t *testing.T, query string) links {
	t.Helper()
	values, err := url.ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	return links{"/c", values}
}

func TestLinksCarryWhatTheirPageNeeds(t *testing.T) {
	l := linksOf(t, "app=shop&period=7d&status=all&userId=ada&cursor=1_2&route=&unknown=1")
	for _, c := range [][2]string{
		{l.Groups(), "/c?app=shop&period=7d&status=all"},
		{l.Group(3), "/c/groups/3?app=shop&period=7d&status=all"},
		{l.Reports(), "/c/reports?app=shop&period=7d&userId=ada"},
		{l.Releases(), "/c/releases?app=shop&period=7d"},
		{l.With("app", "", "status", "open").Here(), "?period=7d&status=open&userId=ada"},
		{l.Scope().WithTag("a:b", "c&d").Reports(), "/c/reports?app=shop&period=7d&tag=a%5C%3Ab%3Ac%26d"},
		{l.Here(), "?app=shop&cursor=1_2&period=7d&status=all&userId=ada"},
		{l.Only().Groups(), "/c"},
		{l.FromGroups().Group(3), "/c/groups/3?app=shop&groupsAt=1_2&period=7d&status=all"},
		{l.FromGroups().BackToGroups(), "/c?app=shop&cursor=1_2&period=7d&status=all"},
		{l.FromReports().BackToReports(), "/c/reports?app=shop&cursor=1_2&period=7d&userId=ada"},
		{l.FromReports().BackToGroups(), "/c?app=shop&period=7d&status=all"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestEachChipRemovesOneFilter(t *testing.T) {
	chips := linksOf(t, "tag=a:1&tag=b:2&userId=ada&userId=unused&scope=+").Chips("userId", "scope", "tag")
	want := []chip{
		{"user", "ada", "?tag=a%3A1&tag=b%3A2"},
		{"tag", "a:1", "?tag=b%3A2&userId=ada&userId=unused"},
		{"tag", "b:2", "?tag=a%3A1&userId=ada&userId=unused"},
	}
	if len(chips) != len(want) || [3]chip(chips) != [3]chip(want) {
		t.Errorf("got %v, want %v", chips, want)
	}
}
