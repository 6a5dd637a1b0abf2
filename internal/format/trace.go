package format

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
)

// How much of a stack and of a message is stored.
var (
	maxStackChars   = ingest.FieldNamed("stack").Max
	maxMessageChars = ingest.FieldNamed("message").Max
)

// callSite is one frame of a stack that came as data.
type callSite struct {
	function, file []byte
	line, column   int64
}

// appendTo adds the frame as V8 writes it, on a new line.
func (c *callSite) appendTo(text []byte) []byte {
	text = append(text, "\n    at "...)
	if len(c.function) == 0 {
		return c.appendLocation(text)
	}
	text = append(append(text, c.function...), " ("...)
	return append(c.appendLocation(text), ')')
}

func (c *callSite) appendLocation(text []byte) []byte {
	if len(c.file) == 0 {
		return append(text, "<anonymous>"...)
	}
	text = append(text, c.file...)
	for _, n := range [...]int64{c.line, c.column} {
		if n <= 0 {
			break
		}
		text = strconv.AppendInt(append(text, ':'), n, 10)
	}
	return text
}

// size estimates the frame's length once scrubbing has replaced its query.
func (c *callSite) size() int {
	const punctuationAndPosition = 20
	size := len(c.function) + len(c.file) + punctuationAndPosition
	if query := bytes.IndexByte(c.file, '?'); query >= 0 {
		size += len("?[query]") - len(c.file[query:])
	}
	return size
}

// trace is the stack of one error, top frame first.
type trace struct {
	heading string
	frames  []callSite
}

func (t *trace) size() int {
	size := len(t.heading)
	for i := range t.frames {
		size += t.frames[i].size()
	}
	return size
}

// stackText writes an error and then its causes. When they do not all fit, each
// leaves up to half of the room to those after it, and gives up its bottom frames.
func stackText(traces ...trace) string {
	later := 0
	for i := range traces {
		later += traces[i].size()
	}
	text := make([]byte, 0, min(later, maxStackChars)+64)
	room := maxStackChars
	for i := 0; i < len(traces) && room > 0; i++ {
		t := &traces[i]
		later -= t.size()
		reserved := min(later, room/2)
		if i > 0 {
			text = append(text, "\nCaused by: "...)
		}
		text = append(text, t.heading...)
		room -= len(t.heading)
		for n := range t.frames {
			size := t.frames[n].size()
			if n > 0 && room-size < reserved {
				break
			}
			text, room = t.frames[n].appendTo(text), room-size
		}
	}
	return string(text)
}

// heading is the line above an error's frames.
func heading(name, message string) string {
	name, message = oneLine(name), oneLine(message)
	if name == "" || message == "" {
		return name + message
	}
	return name + ": " + message
}

// oneLine keeps a long message from crowding out the frames, and one of several
// lines from passing for frames. The text is not scrubbed yet. So lines are not joined,
// since some rules go by the line, and it is cut only where no part of an address, a
// token or a spaced number is left behind.
func oneLine(text string) string {
	text, _, _ = strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
	if len(text) > maxMessageChars {
		words := text[:max(0, strings.LastIndexByte(text[:maxMessageChars], ' '))]
		text = strings.TrimRight(words, "0123456789 ()+-.") + "…"
	}
	return text
}
