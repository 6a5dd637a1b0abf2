package ingest

import (
	"strconv"

	"github.com/medama-io/go-useragent"
)

// maxUserAgent is how much of a User-Agent header is read.
const maxUserAgent = 512

// platform reduces a User-Agent header to names such as "Chrome 156" and
// "Windows". Both come from the parser's own lists, so no text of the header's
// is kept. Browsers freeze the OS version that they send, so it is left out.
func platform(parser *useragent.Parser, header string) (browser, os string) {
	agent := parser.Parse(header[:min(len(header), maxUserAgent)])
	browser = agent.Browser().String()
	if major, err := strconv.ParseUint(agent.BrowserVersionMajor(), 10, 10); err == nil && browser != "" {
		browser += " " + strconv.FormatUint(major, 10)
	}
	return browser, agent.OS().String()
}
