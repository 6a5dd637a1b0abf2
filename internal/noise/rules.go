package noise

import (
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// A rule recognises one kind of noise.
type rule struct {
	Kind
	// coversAppCode is set if the rule also holds for an error of the app's own code. The
	// other rules are tried only on a report that has none of the app's scripts on its
	// stack, so its wording alone never makes the app's own error noise.
	coversAppCode bool
	matches       func(f *Filter, r report) bool
}

// rules are tried in this order, and the first that matches gives the reason.
var rules = []rule{
	{
		Kind: Kind{"ignored-message", "Noise: messages in IGNORE_MESSAGES",
			"Their error's text matches a pattern in the setting IGNORE_MESSAGES."},
		coversAppCode: true,
		matches:       func(f *Filter, r report) bool { return f.messages.match(r.errorName, ": ", r.message) },
	},
	{
		Kind: Kind{"ignored-script", "Noise: scripts in IGNORE_SCRIPTS",
			"The URL of the script that threw them matches a pattern in the setting IGNORE_SCRIPTS."},
		coversAppCode: true,
		matches:       func(f *Filter, r report) bool { return f.scripts.match(r.top.File) },
	},
	{
		Kind: Kind{"crawler", "Noise: crawlers and monitors",
			"They were sent by a crawler, a link preview or an uptime monitor, and not by a person's browser."},
		coversAppCode: true,
		matches:       func(f *Filter, r report) bool { return f.crawlers.isCrawler(r.UserAgent) },
	},
	{
		Kind: Kind{"level", "Noise: info and debug events",
			"A Sentry SDK sent them at the level info or debug, so the app itself says that they are no errors."},
		coversAppCode: true,
		matches:       func(_ *Filter, r report) bool { return r.Level == "info" || r.Level == "log" || r.Level == "debug" },
	},
	{
		Kind: Kind{"extension", "Noise: browser extensions",
			"A browser extension threw them, and none of the app's scripts is on their stacks."},
		matches: func(_ *Filter, r report) bool {
			return r.thrownOnlyBy(stack.IsExtension) || r.says(extensionWordings...)
		},
	},
	{
		Kind: Kind{"injected", "Noise: scripts that browsers and in-app views inject",
			"They come from a script that a browser, an in-app view, a proxy or a virus scanner has put into the page."},
		matches: func(_ *Filter, r report) bool {
			return r.thrownOnlyBy(isInjectedScript) || r.isEvaluatedInPage() || r.namesInjectedCode()
		},
	},
	{
		Kind: Kind{"third-party", "Noise: third-party widgets",
			"A social or analytics widget threw them, and none of the app's scripts is on their stacks."},
		matches: func(_ *Filter, r report) bool {
			// A widget that the page's own policy blocks is the team's to mend.
			return r.thrownOnlyBy(isThirdPartyScript) && !r.fromBrowser || r.says("fb_xd_fragment")
		},
	},
	{
		Kind: Kind{"link-scanner", "Noise: link scanners",
			"A mail service's link scanner caused them, as it opened the page in an embedded browser."},
		matches: func(_ *Filter, r report) bool { return r.says("Object Not Found Matching Id:") },
	},
	{
		Kind: Kind{"notice", "Noise: harmless notices",
			"The browser reported them as errors, though nothing failed: it only put off some ResizeObserver callbacks to the next frame."},
		matches: func(_ *Filter, r report) bool { return r.says("ResizeObserver loop ") },
	},
	{
		Kind: Kind{"cross-origin", `Noise: "Script error." from other origins`,
			"The browser hid all about them, because a script of another origin threw them. " +
				"If that script is the app's, load it with the crossorigin attribute to see its errors."},
		matches: func(_ *Filter, r report) bool {
			return !r.mayBeInline && strings.TrimSuffix(r.message, ".") == "Script error"
		},
	},
}

// extensionWordings are the messages of the extension APIs, and the names that extensions and toolbars put into a page.
var extensionWordings = []string{
	"-extension://", "webkit-masked-url:", "Extension context invalidated", "Receiving end does not exist", "runtime.sendMessage",
	"The message port closed before a response", "A listener indicated an asynchronous response",
	// Firefox says these when an extension touches a page that has gone, or the page an extension's object.
	"can't access dead object", "Permission denied to access property ",
	// Wallets and ad blockers compete for these properties of window.
	"redefine property: ethereum", "redefine property: solana", "redefine property: googletag", "window.ethereum",
	"top.GLOBALS", "originalCreateNotification", "canvas.contentDocument", "MyApp_RemoveAllHighlights", "ZiteReader", "jigsaw is not defined",
	"ComboSearch", "atomicFindClose", "conduitPage", "plugin.setSuspendState", "epicplay.com", "widdit.com",
}

// injectedWordings are the names that only a browser's or an app's own scripts use. Those
// scripts go by the URL of the page, so these count on any of its lines.
var injectedWordings = []string{
	"_gCrWeb", "__firefox__", "Can't find variable: gmo", // browsers on iOS
	"_AutofillCallbackHandler", "_pcmBridgeCallbackHandler", "instantSearchSDKJSBridge", // in-app views on iOS
	"bmi_SafeAddOnload", "EBCallBackMessageReceived", // proxies of mobile networks
}

// bridgeWordings are faults of those scripts that the page's own inline script may have too, as it calls the app around it.
var bridgeWordings = []string{
	"webkit.messageHandlers", "(evaluating 'elt.parentNode')", // iOS
	"Java object is gone", "Java exception was raised", "Java bridge method", // Android
}

func (r report) namesInjectedCode() bool {
	return containsAny(r.message, injectedWordings...) || r.says(bridgeWordings...) || !r.mayBeInline && isTranslatorFault(r.message)
}

// isTranslatorFault knows the fault of the page translator of Chrome on iOS, which
// is in a minified name such as "a.L" that changes with its version.
func isTranslatorFault(message string) bool {
	_, name, _ := strings.Cut(message, "undefined is not an object (evaluating 'a.")
	return len(name) == len("L')") && name[0] >= 'A' && name[0] <= 'Z'
}

func isInjectedScript(script string) bool {
	return strings.HasPrefix(script, "iabjs:") || strings.HasPrefix(script, "chrome:") ||
		isOnHost(script, "kaspersky-labs.com", "texthelp.com", "itunes.apple.com.edgesuite.net")
}

func isThirdPartyScript(script string) bool {
	return isOnHost(script, "connect.facebook.net", "graph.facebook.com", "woopra.com", "woopra-ns.com")
}

// isEvaluatedInPage reports whether the only frame is in a script that the app around a web
// view has evaluated. On Android such a script has no URL. On iOS it goes by the page's, and starts
// at its first line. The page's own inline script can be on that line too, so one more sign is needed.
func (r report) isEvaluatedInPage() bool {
	if r.top.File == "" {
		return r.hasNamelessScript && isWebView(r.UserAgent)
	}
	// No page has a script of its own this soon after its doctype.
	const headColumns = 100
	if r.pageFrames != 1 || r.top.Line != 1 || !stack.IsPage(r.top.File) {
		return false
	}
	if r.top.Function == "global code" && r.top.Column < headColumns {
		return true
	}
	return isWebView(r.UserAgent) && stack.Path(r.top.File) == stack.Path(r.route)
}

// isWebView reports whether the page is shown inside an app. On iOS that is so in every browser but Safari.
func isWebView(userAgent string) bool {
	if containsAny(userAgent, "iPhone", "iPad") {
		isSafari := strings.Contains(userAgent, " Version/") && strings.HasPrefix(userAgent[strings.LastIndexByte(userAgent, ' ')+1:], "Safari/")
		return !isSafari
	}
	return strings.Contains(userAgent, "; wv)")
}
