package format

import (
	"bytes"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/ingest"
)

// maxImages bounds the scripts that are read of an event. The SDKs list only those in its stack.
const maxImages = 256

// readDebugImages reads debug_meta, and returns the debug id of each script by its URL.
func readDebugImages(r *reader) (ids map[string]uuid.UUID) {
	for name := range r.members() {
		if string(name) != "images" {
			continue
		}
		for range r.elements() {
			var script string
			var id uuid.UUID
			for name := range r.members() {
				switch string(name) {
				case "code_file":
					script = r.text()
				case "debug_id":
					id = readUUID(r)
				}
			}
			if script != "" && id != uuid.Nil && len(ids) < maxImages {
				if ids == nil {
					ids = map[string]uuid.UUID{}
				}
				ids[script] = id
			}
		}
	}
	return ids
}

// linkDebugIDs returns the debug id of each script, by its URL as the report's stack will have it.
//
// A blob: script gets a new URL at each page load, which would make every report a kind of its
// own. So in its frames the random end of the URL is replaced with the script's debug id.
func (e *sentryEvent) linkDebugIDs() ingest.DebugIDs {
	if len(e.images) == 0 {
		return nil
	}
	ids := ingest.DebugIDs{}
	for script, id := range e.images {
		if !bytes.HasPrefix([]byte(script), blobScheme) {
			ids[script] = id.String()
		}
	}
	renameBlobs := func(frames []callSite) {
		for i, frame := range frames {
			if id, known := e.images[string(frame.file)]; known && bytes.HasPrefix(frame.file, blobScheme) {
				origin := frame.file[:max(len(blobScheme), bytes.LastIndexByte(frame.file, '/')+1)]
				script := string(origin) + id.String()
				frames[i].file, ids[script] = []byte(script), id.String()
			}
		}
	}
	renameBlobs(e.frames)
	for _, exception := range e.exceptions {
		renameBlobs(exception.frames)
	}
	return ids
}

var blobScheme = []byte("blob:")
