package ingest

import (
	"testing"

	"github.com/medama-io/go-useragent"
)

func TestAUserAgentIsReducedToFamiliesAndMajorVersions(t *testing.T) {
	parser := useragent.NewParser()
	for header, want := range map[string][2]string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36 Edg/156.0.0.0":           {"Edge 156", "Windows 10"},
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1": {"Safari 17", "iOS 17"},
		"Mozilla/5.0 (Android 14; Mobile; rv:153.0) Gecko/153.0 Firefox/153.0":                                                                    {"Firefox 153", "Android 14"},
		"Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0":                                                                  {"Firefox 153", "Linux"},
		"Mozilla/5.0 (Android 4155550191; Mobile) Gecko/153.0 Firefox/4155550191.0":                                                               {"Firefox", "Android"},
		"ada@example.com": {},
	} {
		if browser, os := platform(parser, header); [2]string{browser, os} != want {
			t.Errorf("%s: got %q on %q, want %q", header, browser, os, want)
		}
	}
}
