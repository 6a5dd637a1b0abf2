package sourcemap

import (
	"path"
	"slices"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// A Script is one built file of one release. Every field but File may be empty.
type Script struct {
	App, AppVersion string
	// File is the script's path: within its build for an upload, and in its URL for a report.
	File    string
	DebugID string
}

func (s Script) baseName() string { return path.Base(s.File) }

// storedMap describes one stored map. Its File is empty if only its DebugID finds it.
type storedMap struct {
	Script
	// project is the name that one of Sentry's tools gave, which often is the app's.
	project  string
	revision int64
	// digest is the SHA-256 of the map's JSON.
	digest string
}

// The reasons why no stored map applies to a script.
const (
	reasonAmbiguous  = "Several different source maps fit this script's name, and a guess could show the wrong line. Upload its map under the app and version that its reports name."
	reasonNoVersion  = "The report names no version, and the script has neither a content hash in its name nor a debug id. Set appVersion in the app, or put a hash in the name."
	reasonOtherBuild = "The source map that is stored under this name has another debug id, so it is of another build."
	reasonUnreadable = "The stored source map cannot be read. Upload it again."
)

// A catalog holds the stored maps that some reported scripts could use, the newest first.
type catalog struct {
	byDebugID, byBaseName map[string][]*storedMap
}

func newCatalog(newestFirst []*storedMap) catalog {
	c := catalog{map[string][]*storedMap{}, map[string][]*storedMap{}}
	for _, m := range newestFirst {
		if m.DebugID != "" {
			c.byDebugID[m.DebugID] = append(c.byDebugID[m.DebugID], m)
		}
		if m.File != "" {
			c.byBaseName[m.baseName()] = append(c.byBaseName[m.baseName()], m)
		}
	}
	return c
}

// find returns the map of a reported script. Without one it gives the reason, which is
// empty if the map has simply not been uploaded.
func (c catalog) find(s Script) (found *storedMap, reason string) {
	candidates := c.candidates(s)
	switch {
	case len(candidates) == 1:
		return candidates[0], ""
	case len(candidates) > 1:
		return nil, reasonAmbiguous
	case s.DebugID != "" && len(c.candidates(Script{App: s.App, AppVersion: s.AppVersion, File: s.File})) > 0:
		return nil, reasonOtherBuild
	case s.DebugID == "" && s.AppVersion == "" && !stack.HasContentHash(s.File):
		return nil, reasonNoVersion
	}
	return nil, ""
}

// candidates returns the different maps that fit a reported script best.
func (c catalog) candidates(s Script) []*storedMap {
	if sameCode := c.byDebugID[s.DebugID]; len(sameCode) > 0 {
		// Each of these is right for the code. That of the script's own release also has its comments.
		own := slices.IndexFunc(sameCode, func(m *storedMap) bool { return m.AppVersion == s.AppVersion })
		return []*storedMap{sameCode[max(own, 0)]}
	}
	var best []*storedMap
	bestRank, bestFit := unrelated, 0
	for _, m := range c.named(s.baseName()) {
		rank, fit := kinship(s, m), pathFit(s.File, m.File)
		switch {
		case rank == unrelated || fit == 0:
		case rank > bestRank || rank == bestRank && fit > bestFit:
			best, bestRank, bestFit = []*storedMap{m}, rank, fit
		case rank == bestRank && fit == bestFit && !slices.ContainsFunc(best, m.sameContent):
			best = append(best, m)
		}
	}
	return best
}

func (m *storedMap) sameContent(other *storedMap) bool { return m.digest == other.digest }

// named returns the maps of the scripts that a reported base name can stand for.
func (c catalog) named(baseName string) []*storedMap {
	if !placeholder.MatchString(baseName) {
		return c.byBaseName[baseName]
	}
	var maps []*storedMap
	for name, same := range c.byBaseName {
		if samePart(baseName, name) {
			maps = append(maps, same...)
		}
	}
	return maps
}

// How close a map's upload is to the release of a script with the same name, from far to near.
const (
	unrelated = iota
	sameHash
	sameHashAndApp
	sameHashAndVersion
	sameVersionNoApp
	sameVersionAndApp
)

func kinship(s Script, m *storedMap) int {
	sameVersion := s.AppVersion != "" && m.AppVersion == s.AppVersion
	sameApp := s.App != "" && (m.App == s.App || m.App == "" && m.project == s.App)
	switch {
	case s.DebugID != "" && m.DebugID != "":
		return unrelated // equal ids would have been found before names
	case sameVersion && sameApp:
		return sameVersionAndApp
	case sameVersion && m.App == "":
		return sameVersionNoApp
	case m.baseName() != s.baseName() || !stack.HasContentHash(m.File):
		return unrelated
	case sameVersion:
		return sameHashAndVersion
	case sameApp:
		return sameHashAndApp
	}
	return sameHash
}
