package webhook

import (
	"fmt"
	"strings"

	"github.com/clienterrors/clienterrors/internal/figures"
)

var headlines = map[EventType]string{
	GroupNew:       "New client error",
	GroupRegressed: "A resolved client error is back",
	GroupSpiking:   "A client error is spiking",
}

// groupText describes an event about one group in one line. It leaves out what is not known.
func groupText(event EventType, group groupData) string {
	parts := []string{fmt.Sprintf("%s (group %d): %s", headlines[event], group.ID, inert(group.Title))}
	add := func(label, reported string) {
		if reported != "" {
			parts = append(parts, label+" "+inert(reported))
		}
	}
	add("in", group.Culprit)
	add("via", group.Caller)
	if group.App != nil {
		add("app", *group.App)
	}
	add("environment", group.Environment)
	add("release", group.AppVersion)
	reach := reachText(group.Filtered)
	if spike := group.Spike; spike != nil {
		parts = append(parts, fmt.Sprintf("%s since %s, usually up to %d an hour",
			counted(spike.Reports, "report"), spike.Since.Format("15:04 MST"), max(spike.UsualPerHour, 1)))
		reach += " in all"
	}
	return strings.Join(append(parts, reach), " · ")
}

// reachText says how many people a group has hit. Signed-out visitors cannot be told apart.
func reachText(reach figures.Figures) string {
	reports, users := counted(reach.Count, "report"), counted(reach.Users, "user")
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

// heldBack counts the events that a summary stands for.
type heldBack struct{ New, Regressed, Spiking int }

func summaryText(held heldBack) string {
	var parts []string
	add := func(n int, kind string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d more %s", n, kind))
		}
	}
	add(held.New, "new")
	add(held.Regressed, "regressed")
	add(held.Spiking, "spiking")
	return "Too many client errors to list: " + strings.Join(parts, ", ") + ". The console has them all."
}
