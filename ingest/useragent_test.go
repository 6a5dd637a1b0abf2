package ingest

import "testing"

func TestAUserAgentIsReducedToFamiliesAndMajorVersions(t *testing.T) {
	for header, want := range map[string][2]string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36 Edg/156.0.0.0":           {"Edge 156", "Windows 10"},
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1": {"Safari 17", "iOS 17"},
		"Mozilla/5.0 (Android 14; Mobile; rv:153.0) Gecko/153.0 Firefox/153.0":                                                                    {"Firefox 153", "Android 14"},
		"Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0":                                                                  {"Firefox 153", "Linux"},
		"Mozilla/5.0 (Android 4155550191; Mobile) Gecko/153.0 Firefox/4155550191.0":                                                               {"Firefox", "Android"},
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.1 Safari/605.1.15":                   {"Safari 26", "macOS 10"},
		"Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/156.0.1.2 Mobile/15E148 Safari/604.1":       {"Chrome 156", "iOS 18"},
		"Mozilla/5.0 (Linux; Android 15; Pixel 9; wv) AppleWebKit/537.36 (KHTML, like Gecko) Version/4.0 Chrome/155.0.0.0 Mobile Safari/537.36":   {"Android WebView 155", "Android 15"},
		"Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.0.0 Safari/537.36":                  {"Chrome 156", "ChromeOS"},
		"ada@example.com": {},
	} {
		if browser, os := platform(header); [2]string{browser, os} != want {
			t.Errorf("%s: got %q on %q, want %q", header, browser, os, want)
		}
	}
}
