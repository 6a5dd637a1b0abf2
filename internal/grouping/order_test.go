package grouping

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOrderOfReleases(t *testing.T) {
	// Each key lists versions as they were first seen, and its value from the earliest release.
	for seen, want := range map[string]string{
		"1.10.0 1.9.0 v1.2 2":              "v1.2 1.9.0 1.10.0 2",
		"1.0.0 1.0.0-rc.10 1.0.0-rc.2":     "1.0.0-rc.2 1.0.0-rc.10 1.0.0",
		"1.2.0+7 1.2 1.2.0.1 1.1":          "1.1 1.2.0+7 1.2 1.2.0.1",
		"shop@2.0.0 shop@1.0.0":            "shop@1.0.0 shop@2.0.0",
		"2027.02.01 2027.01.15":            "2027.01.15 2027.02.01",
		"f00dbab 9876543 1234567 abc1234":  "f00dbab 9876543 1234567 abc1234",
		"1.1 nightly 1.0":                  "1.0 nightly 1.1",
		"1.99999999999999999999 1.0 1.0.1": "1.99999999999999999999 1.0 1.0.1",
	} {
		versions := strings.Fields(seen)
		sortReleases(versions, func(version string) (string, releaseRank) {
			return "", releaseRank{parseVersion(version), time.Unix(int64(slices.Index(strings.Fields(seen), version)), 0)}
		})
		if slices.Reverse(versions); strings.Join(versions, " ") != want {
			t.Errorf("%s: got %v, want %s", seen, versions, want)
		}
	}
}

func TestDigitsOfAVersionKeepItsPlaceButNoWords(t *testing.T) {
	for version, want := range map[string]string{"zelda@1.2.3+zelda": "1.2.3.0", "1.2.0-zelda.3": "1.2.0--1450388950.3", "zelda": ""} {
		if got := parseVersion(version).digits(); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}
