package app

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/scrub"
)

// Scrub is the command that shows what would be stored of a text.
type Scrub struct {
	Field   string `default:"message" enum:"${textFields}" help:"The field whose rules and length apply: ${enum}."`
	Explain bool   `help:"Also name the rule behind each removal."`
	ScrubSetting
}

// Run writes standard input to standard output as the field would store it.
func (c *Scrub) Run(p *Process) error {
	var input strings.Builder
	if _, err := io.Copy(&input, p.Stdin); err != nil {
		return err
	}
	var removals []scrub.Removal
	options := c.options()
	options.Explain = func(removal scrub.Removal) { removals = append(removals, removal) }
	stored := ingest.CleanText(scrub.New(options), ingest.FieldNamed(c.Field), input.String())
	if (p.Terminal || c.Explain) && !strings.HasSuffix(stored, "\n") {
		stored += "\n" // for the sake of the prompt or the table
	}
	if _, err := io.WriteString(p.Stdout, stored); err != nil || !c.Explain {
		return err
	}
	return writeRemovals(p.Stdout, removals)
}

// writeRemovals writes a table that shows each placeholder after the words before it, and its rule.
func writeRemovals(w io.Writer, removals []scrub.Removal) error {
	const contextChars = 24
	if len(removals) == 0 {
		_, err := io.WriteString(w, "\nNo rule removed anything.\n")
		return err
	}
	var rows strings.Builder
	rows.WriteString("\nwhere\trule\tremoves\n")
	for _, removal := range removals {
		before := []rune(removal.Before[strings.LastIndexAny(removal.Before, "\n\t")+1:])
		context := strings.TrimLeft(string(before[max(len(before)-contextChars, 0):]), " ")
		fmt.Fprintf(&rows, "%s[%s]\t%s\t%s\n", context, removal.Kind, removal.Rule.Name, removal.Rule.Summary)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, rows.String()); err != nil {
		return err
	}
	return table.Flush()
}

// patternList is the value of SCRUB_PATTERNS.
type patternList []*regexp.Regexp

// UnmarshalText compiles one regular expression from each line.
func (list *patternList) UnmarshalText(text []byte) (err error) {
	*list, err = scrub.ParsePatterns(string(text))
	return err
}

func (s ScrubSetting) options() scrub.Options {
	return scrub.Options{Keys: parseList(s.ScrubKeys, strings.TrimSpace), Patterns: s.ScrubPatterns, KeepTags: s.KeepTags}
}

func (s ScrubSetting) scrubber(onRemove func(scrub.Kind)) *scrub.Scrubber {
	options := s.options()
	options.OnRemove = onRemove
	return scrub.New(options)
}

// cleaner returns the Cleaner for text that is stored already, whose removals are not counted.
func (s ScrubSetting) cleaner() *ingest.Cleaner { return ingest.NewCleaner(s.scrubber(nil)) }

func textFieldNames() string {
	var names []string
	for _, field := range ingest.TextFields {
		names = append(names, field.Name)
	}
	return strings.Join(names, ",")
}
