package app

import (
	"io"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/scrub"
)

// Scrub is the command that shows what would be stored of a text.
type Scrub struct {
	Field string `default:"message" enum:"${textFields}" help:"The field whose rules and length apply: ${enum}."`
	ScrubSetting
}

// Run writes standard input to standard output as the field would store it.
func (c *Scrub) Run(p *Process) error {
	var input strings.Builder
	if _, err := io.Copy(&input, p.Stdin); err != nil {
		return err
	}
	stored := ingest.CleanText(c.scrubber(nil), ingest.FieldNamed(c.Field), input.String())
	if p.Terminal && !strings.HasSuffix(stored, "\n") {
		stored += "\n" // for the prompt's sake
	}
	_, err := io.WriteString(p.Stdout, stored)
	return err
}

func (s ScrubSetting) scrubber(onRemove func(scrub.Kind)) *scrub.Scrubber {
	return scrub.New(scrub.Options{Keys: parseList(s.ScrubKeys, strings.TrimSpace), OnRemove: onRemove})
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
