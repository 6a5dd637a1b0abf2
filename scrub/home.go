package scrub

import "strings"

var (
	// homeRoots hold the home directories. Only Windows has had "profiles".
	homeRoots = [...]string{"home", "users", "profiles", "documents and settings"}
	// homeParents are the directories in which a file system may keep /home or /Users.
	homeParents = words(`@fs var usr export mnt data volumes private host host_mnt cygdrive nfs net srv ubuntu debian`)
	homeFolders = words("desktop documents downloads library appdata projects developer onedrive dropbox sites workspace")
)

// homeDirectory removes the user's name from the home directory that starts with the slash at i.
func (s *scanner) homeDirectory(slash int) {
	name := s.homeRootEnd(slash + 1)
	if name == 0 || s.follows(slash+1, "profiles") && s.text[slash] != '\\' || !s.isFileSystem(slash, name+1) {
		return
	}
	name = s.span(name, 0, `/\`)
	end := s.userNameEnd(name)
	if user := s.text[name:end]; (!isTechnical(user) || s.text[slash] == '\\') && !scriptExtensions.has(extension(user)) {
		s.remove(name, end, homeRule)
	}
}

// homeRootEnd is the end of the one of homeRoots that stands at i before a slash, or 0.
func (v *view) homeRootEnd(i int) int {
	first := v.at(i) | 0x20
	for _, root := range &homeRoots {
		if root[0] == first && v.follows(i, root) && oneOf(v.at(i+len(root)), `/\`) {
			return i + len(root)
		}
	}
	return 0
}

// userNameEnd reads a name, with spaces if a path goes on after it.
func (s *scanner) userNameEnd(start int) int {
	const inName = ".@~$+"
	end := s.span(start, tokenChar|foreign, inName)
	spaced := s.span(end, tokenChar|foreign, inName+" '()")
	isCapitalised := s.at(end) == ' ' && s.is(end+1, upper|foreign) || s.percentDepth(end) > 0 || s.at(end) == '\''
	if end > start && strings.Count(s.text[end:spaced], " ") <= 3 && s.is(spaced-1, wordChar) &&
		(s.at(spaced) == '\\' || s.at(spaced) == '/' && (isCapitalised || strings.Count(s.text[end:spaced], " ") == 1)) {
		return spaced
	}
	if s.at(start-1) == '\\' && s.at(end) == ' ' && s.is(end+1, upper) {
		end = s.span(end+1, tokenChar|foreign, "")
	}
	return max(s.spanBack(end, 0, "."), start)
}

// isFileSystem tells a home directory at slash, with the user's name at name, from a route or a folder of the app.
func (s *scanner) isFileSystem(slash, name int) bool {
	path := s.pathBefore(slash)
	if strings.HasSuffix(path, "@") || strings.HasSuffix(path, "[") { // A frame or a list starts the path.
		return s.at(slash+1) != 'u' || s.at(slash-1) == '@'
	}
	parent := path[strings.LastIndexAny(path, `/\`)+1:]
	switch {
	case s.isDrive(slash) || parent == "@fs" || s.follows(slash+1, "documents"):
		return true
	case s.field == Route && !s.isFilePath:
		return false
	case strings.Contains(path, "http://") || strings.Contains(path, "https://") || strings.Contains(path, "ws://") || strings.Contains(path, "wss://"):
		// A development server may serve files by their full paths.
		return strings.Contains(path, "//localhost") && s.at(slash+1) != 'u' && s.holdsHomeFolder(name)
	case s.holdsHomeFolder(name):
		return true
	case s.at(slash) == '\\':
		return !strings.Contains(path, `\src`)
	case s.at(slash+1) == 'u' || s.at(slash+1) == 'H':
		return strings.Contains(path, "file:") && parent == ""
	case path == "" || only(path, foreign):
		return !isRequestMethod(s.wordBefore(slash - len(path) - 1))
	}
	return parent == "" || parent == ".." || strings.HasSuffix(parent, ":") || homeParents.has(parent) ||
		len(parent) == 1 && parent != "."
}

// holdsHomeFolder reports whether the folder at i has in it what a home has: Desktop, or .config.
func (s *scanner) holdsHomeFolder(i int) bool {
	end := s.span(i, tokenChar|foreign, ".")
	return oneOf(s.at(end), `/\`) && (s.at(end+1) == '.' && s.is(end+2, lower) ||
		s.is(end+1, upper) && homeFolders.has(s.wordAt(end+1)) && oneOf(s.at(s.skip(end+1, letter)), `/\`))
}

// isRequestMethod reports the likes of GET, after which a path is the app's.
func isRequestMethod(word string) bool { return only(word, upper) && isOrdinaryWord(word) }

// tildeHome removes the name from ~name/.
func (s *scanner) tildeHome(tilde int) {
	if s.is(tilde+1, letter) && (tilde == 0 || s.is(tilde-1, space|quote)) {
		if end := s.span(tilde+1, tokenChar, "."); s.follows(end, "/.") || s.at(end) == '/' && s.is(end+1, upper) {
			s.remove(tilde+1, end, homeRule)
		}
	}
}
