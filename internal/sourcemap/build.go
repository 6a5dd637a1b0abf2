package sourcemap

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// BuiltMap is a source map in a build's folder.
type BuiltMap struct {
	// File holds the map: as JSON or, if inline, in its last comment.
	File   string
	inline bool
	// Script is the path of the script that the map describes.
	Script string
	// DebugID is the one that the script holds, if any.
	DebugID string
}

var (
	notOfScript = regexp.MustCompile(`\.(?:css|d\.[cm]?ts)\.map$`)
	// Sentry's tools put a debug id in a script's code, and bundlers put one in a comment.
	debugIDMarks = [][]byte{[]byte(`sentry-dbid-`), []byte(`//# debugId=`)}
)

// IsMapOfScript tells a script's map, by its name, from that of a style sheet or of type declarations.
func IsMapOfScript(file string) bool {
	return path.Ext(file) == ".map" && !notOfScript.MatchString(file)
}

// FindMaps lists the maps of a build's scripts, in the order of the scripts' paths.
func FindMaps(build fs.FS) ([]BuiltMap, error) {
	var scripts []string
	unclaimed := map[string]bool{}
	err := fs.WalkDir(build, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case stack.IsScript(file):
			scripts = append(scripts, file)
		case IsMapOfScript(file):
			unclaimed[file] = true
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	found := map[string]BuiltMap{}
	debugIDs := map[string]string{}
	bare := map[string][]string{} // scripts that lead to no map, by base name
	for _, script := range scripts {
		code, err := fs.ReadFile(build, script)
		if err != nil {
			return nil, err
		}
		debugIDs[script] = debugIDIn(code)
		link := mapLink(code)
		linked := path.Join(path.Dir(script), stack.Path(link))
		_, isMap := unclaimed[linked]
		switch {
		case strings.HasPrefix(link, "data:"):
			found[script] = BuiltMap{File: script, inline: true, Script: script}
		case isMap:
			found[script], unclaimed[linked] = BuiltMap{File: linked, Script: script}, false
		case !unclaimed[script+".map"]:
			bare[path.Base(script)] = append(bare[path.Base(script)], script)
		}
	}
	locate := func(script string) (string, bool) {
		_, present := debugIDs[script]
		if elsewhere := bare[path.Base(script)]; len(elsewhere) == 1 && !present {
			return elsewhere[0], true
		}
		return script, present
	}
	for _, file := range slices.Sorted(maps.Keys(unclaimed)) {
		if !unclaimed[file] {
			continue
		}
		script := scriptOfHidden(build, file, locate)
		if _, taken := found[script]; !taken {
			found[script] = BuiltMap{File: file, Script: script}
		}
	}
	sorted := slices.SortedFunc(maps.Values(found), func(a, b BuiltMap) int { return strings.Compare(a.Script, b.Script) })
	for i, m := range sorted {
		sorted[i].DebugID = debugIDs[m.Script]
	}
	return sorted, nil
}

// debugIDIn returns the debug id that a script holds, or "".
func debugIDIn(code []byte) string {
	const length = len("00000000-0000-0000-0000-000000000000")
	for _, mark := range debugIDMarks {
		for _, rest, found := bytes.Cut(code, mark); found; _, rest, found = bytes.Cut(rest, mark) {
			if id := normalDebugID(string(rest[:min(len(rest), length)])); id != "" {
				return id
			}
		}
	}
	return ""
}

// mapLink returns the URL in a script's closing sourceMappingURL comment, or "".
func mapLink(code []byte) string {
	const comment = "//# sourceMappingURL="
	at := bytes.LastIndex(code, []byte(comment))
	if at < 0 {
		return ""
	}
	link, rest, _ := strings.Cut(string(code[at+len(comment):]), "\n")
	if rest = strings.TrimSpace(rest); rest != "" && !strings.HasPrefix(rest, "//") || strings.ContainsAny(link, "\"`") {
		return "" // code follows, so this is a string's text or a bundled library's comment
	}
	return strings.TrimSpace(link)
}

// scriptOfHidden names the script of a map that no script links to: by the map's name or
// by its "file", whichever locate finds in the build or, failing that, has a hash.
func scriptOfHidden(build fs.FS, file string, locate func(string) (string, bool)) string {
	named, present := locate(strings.TrimSuffix(file, ".map"))
	if present {
		return named
	}
	// A map that cannot be read is refused when it is uploaded.
	data, _ := BuiltMap{File: file}.read(build)
	if doc, err := decode(data); err == nil && stack.IsScript(stack.Path(doc.File)) {
		stated, present := locate(path.Join(path.Dir(file), path.Base(stack.Path(doc.File))))
		if present || !stack.IsScript(named) || stack.HasContentHash(stated) && !stack.HasContentHash(named) {
			return stated
		}
	}
	if !stack.IsScript(named) {
		named, _ = locate(named + ".js")
	}
	return named
}

// Gzipped returns the map as it is uploaded, or the problem that keeps it from that.
func (m BuiltMap) Gzipped(build fs.FS) ([]byte, error) {
	data, err := m.read(build)
	if errors.Is(err, ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, problem.New(problem.Validation, "It cannot be read: "+err.Error()+".", "Build it again.")
	}
	var gzipped bytes.Buffer
	err = copyGzipped(&gzipped, bytes.NewReader(data))
	return gzipped.Bytes(), err
}

func (m BuiltMap) read(build fs.FS) ([]byte, error) {
	if m.inline {
		code, err := fs.ReadFile(build, m.File)
		if err != nil {
			return nil, err
		}
		return readMap(InlineMap(mapLink(code)))
	}
	file, err := build.Open(m.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readMap(file)
}

// InlineMap returns the map that a data: URL holds.
func InlineMap(dataURL string) io.Reader {
	_, encoded, _ := strings.Cut(dataURL, "base64,")
	return base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))
}

func readMap(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxSize+1))
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return data, err
}
