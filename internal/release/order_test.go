package release_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/release"
)

// ordered takes versions as they were first seen, and returns them from the earliest release.
func ordered(seen []string) []string {
	versions := slices.Clone(seen)
	release.Sort(versions, func(version string) release.Release {
		return release.Release{Version: version, FirstSeen: time.Unix(int64(slices.Index(seen, version)), 0)}
	})
	slices.Reverse(versions)
	return versions
}

func TestOrder(t *testing.T) {
	for seen, want := range map[string]string{
		"1.10.0 1.9.0 v1.2 2":                            "v1.2 1.9.0 1.10.0 2",
		"1.0.0 1.0.0-rc.10 1.0.0-RC2 1.0.0-beta":         "1.0.0-beta 1.0.0-RC2 1.0.0-rc.10 1.0.0",
		"1.2.0+7 1.2 1.2.0.1 1.1":                        "1.1 1.2.0+7 1.2 1.2.0.1",
		"2.0.0+10 2.0.0+9 2.0.0+build.11":                "2.0.0+9 2.0.0+10 2.0.0+build.11",
		"v1.0.0-12-gdeadbe1 v1.0.0-9-gfeedca7 v1.0.0":    "v1.0.0 v1.0.0-9-gfeedca7 v1.0.0-12-gdeadbe1",
		"v1.0.0 v1.0.0-rc.1-3-gfeedca7-dirty v1.0.0-rc1": "v1.0.0-rc1 v1.0.0-rc.1-3-gfeedca7-dirty v1.0.0",
		"0.8.0-ffccb31 0.8.0-9876543 0.8.0-1234567 0.7":  "0.7 0.8.0-ffccb31 0.8.0-9876543 0.8.0-1234567",
		"1.2.0 1.2.0-hotfix 1.2.0-canary 1.2.1":          "1.2.0 1.2.0-hotfix 1.2.0-canary 1.2.1",
		"1.0.0 999.9.9 1.2.0 4711 1.3.0":                 "1.0.0 999.9.9 1.2.0 4711 1.3.0",
		"1.0.0 47 1.1.0 46 2.0.0":                        "1.0.0 46 47 1.1.0 2.0.0",
		"4711 4500 4712":                                 "4500 4711 4712",
		"shop@2.0.0 shop@1.0.0":                          "shop@1.0.0 shop@2.0.0",
		"2027.02.01 2027.01.15":                          "2027.01.15 2027.02.01",
		"f00dbab 9876543 1234567 abc1234":                "f00dbab 9876543 1234567 abc1234",
		"1.1 nightly 1.0":                                "1.0 1.1 nightly",
		"1.99999999999999999999 1.0 1.0.1":               "1.99999999999999999999 1.0 1.0.1",
	} {
		if got := strings.Join(ordered(strings.Fields(seen)), " "); got != want {
			t.Errorf("%s: got %s, want %s", seen, got, want)
		}
	}
}

func TestFarFrom(t *testing.T) {
	for version, want := range map[string]bool{"999.9.9": true, "1.999.0": true, "1.2.999": true, "47": true, "1.3.999": false, "2.0": false, "nightly": false} {
		if got := release.Parse(version).FarFrom(release.Parse("1.2.0")); got != want {
			t.Errorf("%s is far from 1.2.0: %v", version, got)
		}
	}
}

var anyVersion = rapid.OneOf(
	rapid.StringMatching(`([12]|999)\.[0-2](\.[01])?(-rc\.[12])?(-[12]-gabc1234|\+[12]|-[a-f]{7})?`),
	rapid.StringMatching(`[a-f]{7}|471[01]|[1-3]`))

func TestNumbersDecideAndOtherwiseANewReleaseIsTheLatest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seen := rapid.SliceOfNDistinct(anyVersion, 1, 12, rapid.ID).Draw(t, "seen")
		got, newest, hasHigher := ordered(seen), seen[len(seen)-1], false
		for i, earlier := range got {
			for _, later := range got[i+1:] {
				order, _ := release.Parse(earlier).Compare(release.Parse(later))
				if order > 0 {
					t.Fatalf("%s comes before %s in %v", earlier, later, got)
				}
				hasHigher = hasHigher || earlier == newest && order < 0
			}
		}
		if !hasHigher && got[len(got)-1] != newest {
			t.Fatalf("%s is not the latest in %v", newest, got)
		}
	})
}

func FuzzNumberKeepsItsPlaceButNoWords(f *testing.F) {
	for _, version := range []string{"zelda@1.2.3+zelda", "1.2.0-zelda.3", "zelda", "v1-rc.2-5-gabcdef1+7.1", "1.0-0-gabcd", "1.2.0--1450388950.3"} {
		f.Add(version)
	}
	f.Fuzz(func(t *testing.T, version string) {
		number := release.Parse(version)
		if text := number.String(); strings.Contains(text, "zelda") || !reflect.DeepEqual(release.Parse(text), number) {
			t.Errorf("%q became %q", version, text)
		}
	})
}

func BenchmarkSort(b *testing.B) {
	releases := make([]release.Release, 7200)
	for i := range releases {
		releases[i] = release.Release{Version: fmt.Sprintf("1.%d.0", i*7%len(releases)), FirstSeen: time.Unix(int64(i), 0)}
	}
	for b.Loop() {
		release.Sort(slices.Clone(releases), func(r release.Release) release.Release { return r })
	}
}
