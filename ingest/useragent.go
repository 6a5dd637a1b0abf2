package ingest

import (
	"strconv"
	"strings"

	"github.com/medama-io/go-useragent"
	"github.com/medama-io/go-useragent/agents"
)

// maxUserAgent is how much of a User-Agent header is read.
const maxUserAgent = 512

// osVersionAfter gives what stands before a system's version in the header.
var osVersionAfter = map[agents.OS]string{
	agents.OSWindows: "Windows NT ", agents.OSAndroid: "Android ", agents.OSIOS: " OS ", agents.OSMacOS: "Mac OS X ",
}

// platform reduces a User-Agent header to names such as "Chrome 156" and
// "Android 14". They come from the parser's own lists, so no text of the
// header's is kept.
func platform(parser *useragent.Parser, header string) (browser, os string) {
	header = header[:min(len(header), maxUserAgent)]
	agent := parser.Parse(header)
	var osVersion string
	if marker, ok := osVersionAfter[agent.OS()]; ok {
		_, osVersion, _ = strings.Cut(header, marker)
	}
	return withMajor(agent.Browser().String(), agent.BrowserVersionMajor()), withMajor(agent.OS().String(), osVersion)
}

// withMajor adds to name the small number with which version starts.
func withMajor(name, version string) string {
	digits := version[:len(version)-len(strings.TrimLeft(version, "0123456789"))]
	if name == "" || digits == "" {
		return name
	}
	if major, err := strconv.ParseUint(digits, 10, 10); err == nil {
		return name + " " + strconv.FormatUint(major, 10)
	}
	return name
}
