package noise

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/maypok86/otter/v2"
)

//go:generate ../../scripts/update-crawlers.sh

// crawlerList has one crawler's name on each line, after the comments that credit its source.
//
//go:embed crawlers.txt
var crawlerList string

var (
	crawlerNames = slices.DeleteFunc(strings.Split(crawlerList, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	// crawlerWord is how most crawlers that are not listed yet name themselves.
	crawlerWord = regexp.MustCompile(`(?i)(?:bots?|spider|crawler)\b`)
)

func isCrawler(userAgent string) bool {
	// A phone's model or an app's name may be a crawler's too, as "CUBOT" and "Viber" are.
	// A crawler that poses as a phone adds "compatible", its address or what it is.
	mayBePerson := containsAny(userAgent, "Android", "iPhone", "iPad", "Electron/")
	if mayBePerson && !containsAny(userAgent, "compatible;", "http", "bot/", "bot-", "Crawler", "spider", "Preview", "Lighthouse") {
		return false
	}
	return containsAny(userAgent, crawlerNames...) || crawlerWord.MatchString(userAgent)
}

// A crawlerCache remembers the answer for the most common user agents, as the list is long.
type crawlerCache struct{ answers *otter.Cache[string, bool] }

const (
	cachedUserAgents = 2048
	// maxUserAgent is how many bytes of a user agent are read.
	maxUserAgent = 512
)

func newCrawlerCache() crawlerCache {
	return crawlerCache{otter.Must(&otter.Options[string, bool]{MaximumSize: cachedUserAgents})}
}

func (c crawlerCache) isCrawler(userAgent string) bool {
	userAgent = userAgent[:min(len(userAgent), maxUserAgent)]
	answer, known := c.answers.GetIfPresent(userAgent)
	if !known {
		answer = isCrawler(userAgent)
		c.answers.Set(strings.Clone(userAgent), answer)
	}
	return answer
}
