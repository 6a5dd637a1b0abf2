package sourcemap

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// builtMap is a source map in a build's folder.
type builtMap struct {
	// file holds the map: as JSON or, if inline, in its last comment.
	file   string
	inline bool
	// script is the path of the script that the map describes.
	script string
}

var notOfScript = regexp.MustCompile(`\.(?:css|d\.[cm]?ts)\.map$`)

// findMaps lists the maps of a build's scripts, in the order of the scripts' paths.
func findMaps(build fs.FS) ([]builtMap, error) {
	var scripts []string
	unclaimed := map[string]bool{}
	err := fs.WalkDir(build, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case stack.IsScript(file):
			scripts = append(scripts, file)
		case path.Ext(file) == ".map" && !notOfScript.MatchString(file):
			unclaimed[file] = true
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	found := map[string]builtMap{}
	bare := map[string][]string{} // scripts that lead to no map, by base name
	for _, script := range scripts {
		code, err := fs.ReadFile(build, script)
		if err != nil {
			return nil, err
		}
		link := mapLink(code)
		linked := path.Join(path.Dir(script), stack.Path(link))
		_, isMap := unclaimed[linked]
		switch {
		case strings.HasPrefix(link, "data:"):
			found[script] = builtMap{file: script, inline: true, script: script}
		case isMap:
			found[script], unclaimed[linked] = builtMap{file: linked, script: script}, false
		case !unclaimed[script+".map"]:
			bare[path.Base(script)] = append(bare[path.Base(script)], script)
		}
	}
	locate := func(script string) (string, bool) {
		present := slices.Contains(scripts, script)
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
			found[script] = builtMap{file: file, script: script}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b builtMap) int { return strings.Compare(a.script, b.script) }), nil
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
	data, _ := builtMap{file: file}.read(build)
	if doc, err := decode(data); err == nil && stack.IsScript(stack.Path(doc.File)) {
		stated, present := locate(path.Join(path.Dir(file), path.Base(stack.Path(doc.File))))
		if present || !stack.IsScript(named) || stack.IsHashed(stated) && !stack.IsHashed(named) {
			return stated
		}
	}
	if !stack.IsScript(named) {
		named, _ = locate(named + ".js")
	}
	return named
}

func (m builtMap) read(build fs.FS) ([]byte, error) {
	if m.inline {
		code, err := fs.ReadFile(build, m.file)
		if err != nil {
			return nil, err
		}
		_, encoded, _ := strings.Cut(mapLink(code), "base64,")
		return readMap(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	}
	file, err := build.Open(m.file)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readMap(file)
}
