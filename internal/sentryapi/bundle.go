package sentryapi

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
)

const (
	maxEntries = 20_000
	// maxDirectoryBytes bounds the archive's list of entries, which archive/zip reads whole.
	maxDirectoryBytes = 8 << 20
	// maxManifestBytes leaves room for inline maps, which sentry-cli 3 copies into the manifest.
	maxManifestBytes = 64 << 20
	// maxUnpackedBytes bounds the maps that are read from one bundle.
	maxUnpackedBytes = 2 << 30
)

var (
	errArchive = problem.New(problem.Validation, "The bundle is not a zip archive with a readable manifest.json.",
		"Upload it with one of Sentry's tools.")
	errTooManyEntries = problem.New(problem.TooLarge, "The bundle has over 20,000 files.", "Upload the build in parts.")
	errUnpackedSize   = problem.New(problem.TooLarge, "The bundle's source maps unpack to over 2 GiB, or its manifest to over 64 MiB.",
		"Upload the build in parts.")
)

// bundledMap is the source map of one script in a bundle.
type bundledMap struct {
	// url names the script in the bundle. file is its path, unless a plugin has renamed it.
	url, file, debugID string
	// The map is an entry of the archive, or else a data: URL.
	entry  *zip.File
	inline string
}

func (m bundledMap) open() (io.ReadCloser, error) {
	if m.entry == nil {
		return io.NopCloser(sourcemap.InlineMap(m.inline)), nil
	}
	return m.entry.Open()
}

// manifestFile is what the manifest says of one entry of the archive.
type manifestFile struct {
	URL     string `json:"url"`
	Type    string `json:"type"`
	Headers struct {
		DebugID string `json:"debug-id"`
		// SourceMap is a script's link to its map.
		SourceMap string `json:"sourcemap"`
	} `json:"headers"`

	entry *zip.File
}

func (f *manifestFile) isMap() bool { return f.Type == "source_map" }

// path is the file's URL without its origin, for which the tools write "~".
func (f *manifestFile) path() string { return cleanPath(f.URL) }

func cleanPath(url string) string {
	return path.Clean("/" + stack.Path(strings.TrimPrefix(url, "~")))[1:]
}

// readBundle lists the maps of a bundle's scripts, in the order in which the archive holds them.
func readBundle(archive io.ReaderAt, size int64) ([]bundledMap, error) {
	limited := &limitedReaderAt{archive, maxDirectoryBytes}
	entries, err := zip.NewReader(limited, size)
	switch {
	case errors.Is(err, errTooManyEntries), err == nil && len(entries.File) > maxEntries:
		return nil, errTooManyEntries
	case err != nil:
		return nil, errArchive
	}
	limited.left = math.MaxInt64

	files, err := readManifest(entries)
	if err != nil {
		return nil, err
	}
	maps := pairMaps(files)
	// archive/zip fails an entry that unpacks to more than it declares.
	var unpacked uint64
	for _, m := range maps {
		if m.entry != nil {
			unpacked += min(m.entry.UncompressedSize64, maxUnpackedBytes+1)
		}
	}
	if unpacked > maxUnpackedBytes {
		return nil, errUnpackedSize
	}
	return maps, nil
}

// limitedReaderAt fails once it has read its share.
type limitedReaderAt struct {
	io.ReaderAt
	left int64
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, errTooManyEntries
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// readManifest returns the files that the manifest lists and the archive holds.
func readManifest(archive *zip.Reader) ([]*manifestFile, error) {
	at := slices.IndexFunc(archive.File, func(entry *zip.File) bool { return entry.Name == "manifest.json" })
	if at < 0 {
		return nil, errArchive
	}
	if archive.File[at].UncompressedSize64 > maxManifestBytes {
		return nil, errUnpackedSize
	}
	text, err := archive.File[at].Open()
	if err != nil {
		return nil, errArchive
	}
	defer text.Close()

	var manifest struct {
		Files map[string]manifestFile `json:"files"`
	}
	var listed int
	count := json.UnmarshalFromFunc(func(*jsontext.Decoder, *manifestFile) error {
		if listed++; listed > maxEntries {
			return errTooManyEntries
		}
		return errors.ErrUnsupported // which has the file decoded as usual
	})
	// The tools differ in how they write a header's name. Checking for repeated names would hold them all.
	err = json.UnmarshalRead(text, &manifest, json.WithUnmarshalers(count), json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true))
	if errors.Is(err, errTooManyEntries) {
		return nil, errTooManyEntries
	} else if err != nil {
		return nil, errArchive
	}

	var files []*manifestFile
	for _, entry := range archive.File {
		if file, ok := manifest.Files[entry.Name]; ok {
			file.entry = entry
			files = append(files, &file)
			delete(manifest.Files, entry.Name)
		}
	}
	return files, nil
}

// renamedByPlugin is the name that the bundler plugins give a script: its debug id and a number.
var renamedByPlugin = regexp.MustCompile(`(?:^|/)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}-\d+\.js$`)

// pairMaps gives each script its map: by its link, its debug id or its name. A map that
// no script claims is taken to describe the script that its own name gives.
func pairMaps(files []*manifestFile) []bundledMap {
	mapsByPath, mapsByDebugID := map[string]*manifestFile{}, map[string]*manifestFile{}
	for _, file := range files {
		if file.isMap() {
			mapsByPath[file.path()], mapsByDebugID[file.Headers.DebugID] = file, file
		}
	}
	delete(mapsByDebugID, "")

	var maps []bundledMap
	claimed := map[*manifestFile]bool{}
	for _, script := range files {
		if script.isMap() || path.Ext(script.path()) == ".css" {
			continue
		}
		link := script.Headers.SourceMap
		m := bundledMap{url: script.URL, file: script.path(), debugID: script.Headers.DebugID}
		if strings.HasPrefix(link, "data:") {
			m.inline = link
			maps = append(maps, m)
		} else if file := cmp.Or(mapsByPath[linkedPath(m.file, link)], mapsByDebugID[m.debugID], mapsByPath[m.file+".map"]); file != nil {
			m.entry, m.debugID, claimed[file] = file.entry, cmp.Or(m.debugID, file.Headers.DebugID), true
			maps = append(maps, m)
		}
	}
	for _, file := range files {
		if file.isMap() && !claimed[file] && sourcemap.IsMapOfScript(file.path()) {
			maps = append(maps, bundledMap{url: file.URL, file: strings.TrimSuffix(file.path(), ".map"), debugID: file.Headers.DebugID, entry: file.entry})
		}
	}
	for i, m := range maps {
		if m.debugID != "" && renamedByPlugin.MatchString(m.file) {
			maps[i].file = ""
		}
	}
	return maps
}

// linkedPath resolves a script's link to its map.
func linkedPath(script, link string) string {
	if strings.Contains(link, "://") || strings.HasPrefix(link, "/") || strings.HasPrefix(link, "~/") {
		return cleanPath(link)
	}
	return path.Join(path.Dir(script), stack.Path(link))
}
