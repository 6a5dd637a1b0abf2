package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
)

// A story is a random run of reports, uploads and people's actions. Each release deals
// the same bugs to its scripts afresh, so the groups are often wrong until maps arrive.
type story struct {
	*rig
	random *rand.Rand
	// bugIn gives the true bug of each script of each release.
	bugIn    []map[string]string
	uploaded map[string]bool

	bugOf map[int64]string
	// founder is the first report that was seen under each group id.
	founder map[int64]int64
	notes   map[string]int64
	// decided holds each status with each bug that was in a group when a person gave it that status.
	decided map[string]bool
	// lastIgnored is the group that the latest decision has ignored, or 0.
	lastIgnored int64
	hasMerged   bool
}

var (
	storyScripts = []string{"cart.js", "pay.js", "shop.js"}
	storyBugs    = []string{"charge", "refund", "total"}
)

func oneOf[T any](s *story, items []T) T { return items[s.random.IntN(len(items))] }

func TestAStatusHidesNoLiveBugAndAnIDKeepsItsBug(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &story{
				rig: newRig(t), random: rand.New(rand.NewPCG(seed, 26)), uploaded: map[string]bool{},
				bugOf: map[int64]string{}, founder: map[int64]int64{}, notes: map[string]int64{}, decided: map[string]bool{},
			}
			steps := []func(){s.newRelease, s.oldTab, s.oldTab, s.oldTab, s.uploadOne, s.uploadOne, s.decide, s.decide, s.addNote}
			if seed%3 > 0 {
				steps = append(steps, s.mergeTwo, s.takeOut)
			}
			s.newRelease()
			for range 30 {
				oneOf(s, steps)()
				s.checkIDs()
			}
			for release := range s.bugIn {
				for _, script := range storyScripts {
					s.uploadMap(release, script)
				}
			}
			s.catchUp()
			s.checkIDs()
			s.checkStatuses()
			s.audit()
		})
	}
}

func (s *story) crash(release int, script string) figures.Group {
	id := s.insert(row{version: fmt.Sprint("1.", release), script: script})
	s.bugOf[id] = s.bugIn[release][script]
	s.catchUp()
	g := s.groupOf(id)
	s.Logf("report %d of %s, in 1.%d %s, joins group %d", id, s.bugOf[id], release, script, g.ID)
	return g
}

func (s *story) newRelease() {
	dealt := map[string]string{}
	for i, bug := range s.random.Perm(len(storyBugs)) {
		dealt[storyScripts[i]] = storyBugs[bug]
	}
	s.bugIn = append(s.bugIn, dealt)
	if g := s.crash(len(s.bugIn)-1, oneOf(s, storyScripts)); g.Status == grouping.Resolved {
		s.Fatalf("group %d stays resolved in a new release", g.ID)
	}
}

func (s *story) oldTab() { s.crash(s.random.IntN(len(s.bugIn)), oneOf(s, storyScripts)) }

func (s *story) uploadMap(release int, script string) {
	if name := fmt.Sprint("1.", release, " ", script); !s.uploaded[name] {
		s.Log("upload", name)
		s.uploaded[name] = true
		s.upload(fmt.Sprint("1.", release), script, s.bugIn[release][script])
	}
}

func (s *story) uploadOne() {
	s.uploadMap(s.random.IntN(len(s.bugIn)), oneOf(s, storyScripts))
	s.catchUp()
}

func (s *story) decide() {
	g, status := oneOf(s, s.groups()), oneOf(s, []grouping.Status{grouping.Open, grouping.Resolved, grouping.Ignored})
	s.Log("set", g.ID, status)
	s.update(g.ID, grouping.Change{Status: status, Assignee: new(oneOf(s, []string{"", "ada", "bob"}))})
	for report, group := range s.groupOfEachReport() {
		if group == g.ID {
			s.decided[fmt.Sprint(status, s.bugOf[report])] = true
		}
	}
	if g.Status != status {
		s.lastIgnored = map[bool]int64{true: g.ID}[status == grouping.Ignored]
	}
}

// standing is all that a note, or a merge and its undoing, must leave as it was.
func standing(g figures.Group) string {
	return fmt.Sprintln(g.ID, g.Status, g.Regressed, text(g.ResolvedIn), text(g.Assignee), g.Count)
}

func (s *story) addNote() {
	g, note := oneOf(s, s.groups()), fmt.Sprint("note ", len(s.notes))
	s.update(g.ID, grouping.Change{Note: note})
	s.notes[note] = g.ID
	s.equal("after a note", standing(s.group(g.ID)), standing(g))
}

func (s *story) mergeTwo() {
	target, source := oneOf(s, s.groups()), oneOf(s, s.groups())
	if target.ID == source.ID {
		return
	}
	s.Log("merge", source.ID, "into", target.ID)
	s.hasMerged = true
	s.merge(target.ID, source.ID)
	want := target.Status
	if source.Status != want {
		want = grouping.Open
	}
	s.equal("the merged status", s.group(target.ID).Status, want)
	if s.random.IntN(3) == 0 {
		s.Log("undo that")
		s.unmerge(target.ID, source.ID)
		s.equal("after an undo", standing(s.group(target.ID))+standing(s.group(source.ID)), standing(target)+standing(source))
	}
}

func (s *story) takeOut() {
	g := oneOf(s, s.groups())
	parts, err := grouping.ReadParts(s.Context(), s.db.Pool, int32(g.ID))
	if s.must(err); len(parts) > 0 {
		part := oneOf(s, parts)
		s.Log("take", part.ID, "out of", g.ID)
		s.unmerge(g.ID, part.ID)
		s.equal("the part's id", s.group(part.ID).ID, part.ID)
		s.equal("whether it is ignored", s.group(part.ID).Status == grouping.Ignored, part.Status == grouping.Ignored)
	}
}

func (s *story) groupOfEachReport() map[int64]int64 {
	groups := map[int64]int64{}
	for _, pair := range s.sql(`SELECT report_id, group_id FROM clienterrors_report_group`) {
		report, _ := strconv.ParseInt(pair[0], 10, 64)
		groups[report], _ = strconv.ParseInt(pair[1], 10, 64)
	}
	return groups
}

// checkIDs holds each id to its first report and its notes, and to being ignored.
func (s *story) checkIDs() {
	groups := s.groupOfEachReport()
	for report := int64(1); report <= int64(len(groups)); report++ {
		if _, known := s.founder[groups[report]]; !known {
			s.founder[groups[report]] = report
		}
	}
	for id, report := range s.founder {
		s.equal(fmt.Sprintf("the group of report %d, which founded group %d", report, id), groups[report], s.group(id).ID)
	}
	for note, id := range s.notes {
		entries, err := s.History(s.Context(), id)
		if s.must(err); !slices.ContainsFunc(entries, func(e grouping.HistoryEntry) bool { return text(e.Note) == note }) {
			s.Fatalf("group %d has lost %q", id, note)
		}
	}
	if s.lastIgnored != 0 && !s.hasMerged {
		s.equal(fmt.Sprint("the status of group ", s.lastIgnored), s.group(s.lastIgnored).Status, grouping.Ignored)
	}
}

// checkStatuses runs once all maps are there. No bug may be hidden unless a person has hidden it.
func (s *story) checkStatuses() {
	groupOfBug, bugOfGroup := map[string]int64{}, map[int64]string{}
	for report, id := range s.groupOfEachReport() {
		bug := s.bugOf[report]
		if status := s.group(id).Status; status != grouping.Open && !s.decided[fmt.Sprint(status, bug)] {
			s.Fatalf("%s is %s in group %d, and nobody decided that", bug, status, id)
		}
		if groupOfBug[bug] == 0 && bugOfGroup[id] == "" {
			groupOfBug[bug], bugOfGroup[id] = id, bug
		}
		if !s.hasMerged {
			s.equal("the one group of "+bug, id, groupOfBug[bug])
		}
	}
}
