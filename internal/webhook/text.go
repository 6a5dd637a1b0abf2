package webhook

import (
	"fmt"
	"strings"

	"github.com/clienterrors/clienterrors/internal/figures"
)

var headlines = map[EventType]string{
	GroupNew:       "New client error",
	GroupRegressed: "A resolved client error is back",
	GroupReopened:  "A client error is no longer ignored, and still happens",
	GroupSpiking:   "A client error is spiking",
}

// groupText describes an event about one group. It leaves out what is not known.
func groupText(event EventType, group groupData) (headline string, details []string) {
	headline = fmt.Sprintf("%s (group %d): %s", headlines[event], group.ID, inert(group.Title))
	add := func(label, reported string) {
		if reported != "" {
			details = append(details, label+" "+inert(reported))
		}
	}
	add("in", group.Culprit)
	add("via", group.Caller)
	if group.App != nil {
		add("app", *group.App)
	}
	add("environment", group.Environment)
	add("release", group.AppVersion)
	if group.Assignee != nil {
		add("assigned to", *group.Assignee)
	}
	reach := reachText(group.Filtered)
	if spike := group.Spike; spike != nil {
		details = append(details, fmt.Sprintf("%s since %s, usually up to %d an hour",
			counted(spike.Reports, "report"), spike.Since.Format("15:04 MST"), max(spike.UsualPerHour, 1)))
		reach += " in all"
	}
	return headline, append(details, reach)
}

// reachText says how many people a group has hit. Signed-out visitors cannot be told apart.
func reachText(reach figures.Figures) string {
	reports, users := counted(reach.Count, "report"), counted(reach.Users, "user")
	if reach.CountIsLowerBound {
		reports = "at least " + reports
	}
	if reach.UsersIsLowerBound {
		users = "at least " + users
	}
	switch {
	case reach.Anonymous == 0:
		return reports + " from " + users
	case reach.Users == 0:
		return reports + " from signed-out visitors"
	}
	return reports + " from " + users + " and signed-out visitors"
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A summary's text gives titledGroups by a title of up to summaryTitleChars, so that it fits any chat tool.
const titledGroups, summaryTitleChars = 5, 100

// summaryText names the groups that matter most, and by its number each further regression.
func summaryText(held summaryData) (headline string, details []string) {
	var counts, alsoBack []string
	add := func(n int64, kind string) {
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%d more %s", n, kind))
		}
	}
	add(held.New, "new")
	add(held.Regressed, "regressed")
	add(held.Reopened, "no longer ignored")
	add(held.Spiking, "spiking")
	for i, g := range held.Groups {
		title := inertWithin(g.Title, summaryTitleChars)
		switch {
		case i < titledGroups && g.Regressed:
			details = append(details, fmt.Sprintf("group %d is back: %s", g.ID, title))
		case i < titledGroups:
			details = append(details, fmt.Sprintf("group %d: %s", g.ID, title))
		case g.Regressed:
			alsoBack = append(alsoBack, fmt.Sprint(g.ID))
		}
	}
	if len(alsoBack) > 0 {
		details = append(details, "also back: group "+strings.Join(alsoBack, ", "))
	}
	return "Too many client errors to list: " + strings.Join(counts, ", ") + ". The console has them all.", details
}

// maxVerdictChars has room for any verdict's sentence.
const maxVerdictChars = 500

func releaseText(release figures.Release) (headline string, details []string) {
	name := inert(release.AppVersion)
	if release.App != nil {
		name += " of " + inert(*release.App)
	}
	return "Release " + name + " is worse than the one before", []string{inertWithin(release.Text, maxVerdictChars)}
}
