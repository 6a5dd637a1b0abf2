package console

import (
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
)

// These are the states of pages that a small, idle database does not reach.
func TestAPageSaysWhatItCannotShowYet(t *testing.T) {
	stopped := query.ReportPage{Page: query.Page[store.Report]{NextCursor: new("5_5")}, SearchedTo: &noon}
	thinned := query.Gaps{Thinned: figures.Thinning{Reports: 12345, Last: noon}}
	for name, c := range map[string]struct {
		template   string
		data       any
		want, lack string
	}{
		"regrouping": {"group", groupPage{}, "being regrouped", "First seen"},
		"thinned":    {"group", groupPage{Gaps: thinned}, "12,345 older reports were thinned", "upgrade"},
		"a lower bound": {
			"overview", overviewPage{GroupPage: query.GroupPage{GroupPage: figures.GroupPage{Overall: figures.Figures{Users: 7, UsersIsLowerBound: true}}}},
			"at least </span></span>7", "at least </span></span>0",
		},
		"a threshold that is too low": {
			"overview", overviewPage{Health: healthCard{Suggestion: figures.Suggestion{UsualPerHour: 340, WarnAt: 1000}}}, "WARN_PER_HOUR=1000<", "thinned",
		},
		"upgrading": {"overview", overviewPage{Gaps: query.Gaps{Rebuilding: true}}, "figures may be too low", "thinned"},
		"a search that goes on": {
			"reports", reportsPage{ReportPage: stopped},
			`back to 20 May 2026, 12:20:30 UTC. <a rel="next" href="?cursor=5_5&amp;q=x" data-continue>`, "No report matches",
		},
	} {
		html, err := New(Config{}).execute(c.template, page{Link: linksOf(t, "q=x"), Data: c.data})
		if err != nil || !strings.Contains(string(html), c.want) || strings.Contains(string(html), c.lack) {
			t.Errorf("%s: %v\n%s", name, err, html)
		}
	}
}

// Without these, a newcomer's reports are refused, and the upload token stops working after an hour.
func TestTheFirstStepsNameSignInAndALastingToken(t *testing.T) {
	html, err := New(Config{}).execute("steps", helpPage{})
	for _, want := range []string{"docs/sign-in.md", "CLIENTERRORS_ALLOW_ANONYMOUS=true", "--upload --ttl"} {
		if err != nil || !strings.Contains(string(html), want) {
			t.Errorf("the steps lack %q: %v\n%s", want, err, html)
		}
	}
}
