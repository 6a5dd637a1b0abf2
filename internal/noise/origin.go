package noise

import (
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub/frame"
)

// An origin says whose code is on an error's stack, and on those of its causes.
type origin struct {
	// top is the first frame that names a file.
	top frame.Frame
	// hasAppScript is set if the app's own code took part: a script that is not known to be
	// someone else's is on the stack, or a component was rendering. An extension that wraps
	// fetch is on top of the app's real errors, so any frame counts, not only the first.
	hasAppScript bool
	// pageFrames counts the frames in the page itself. They may be the app's inline
	// script, or a script that the browser has injected.
	pageFrames int
	// mayBeInline is set if one of those is below the first line, where the page's own scripts are.
	mayBeInline bool
	// hasNamelessScript is set if a frame has a line, but its script has no URL.
	hasNamelessScript bool
}

// originOf stops at the app's first frame, which for most reports is the top one.
func originOf(t *stack.Trace) (o origin) {
	o.hasAppScript = t.ComponentStack != ""
	for line := range strings.Lines(t.Stack) {
		f, ok := frame.Parse(line)
		o.hasNamelessScript = o.hasNamelessScript || ok && f.File == "" && f.Line > 0
		if !ok || f.File == "" || isReportingSDK(f.File) {
			continue
		}
		if o.top.File == "" {
			o.top = f
		}
		switch {
		case isForeign(f.File):
		case stack.IsPage(f.File):
			o.pageFrames++
			o.mayBeInline = o.mayBeInline || f.Line > 1
		default:
			o.hasAppScript = true
			return o
		}
	}
	return o
}

// isReportingSDK knows our SDK's script and Sentry's. They wrap the callbacks and
// requests of all scripts in a page, so their frames do not say whose an error is.
func isReportingSDK(script string) bool {
	return strings.Contains(script, "client-errors/sdk.js") || isOnHost(script, "sentry-cdn.com")
}

func isForeign(script string) bool {
	return stack.IsExtension(script) || isInjectedScript(script) || isThirdPartyScript(script)
}

// thrownOnlyBy reports whether the top frame is in a script of some kind, and no frame may be the app's.
func (o origin) thrownOnlyBy(isOfKind func(script string) bool) bool {
	return o.pageFrames == 0 && isOfKind(o.top.File)
}

// isOnHost reports whether a script comes from one of the hosts or from a subdomain of one.
func isOnHost(script string, hosts ...string) bool {
	if _, rest, found := strings.Cut(script, "://"); found {
		script = rest
	}
	host, _, _ := strings.Cut(script, "/")
	for _, known := range hosts {
		if rest, found := strings.CutSuffix(host, known); found && (rest == "" || strings.HasSuffix(rest, ".")) {
			return true
		}
	}
	return false
}
