package store

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// conditions builds a WHERE clause whose values all travel as parameters.
type conditions struct {
	terms []string
	args  []any
}

// add adds term if wanted. Each $%d in it stands for one of args.
func (c *conditions) add(wanted bool, term string, args ...any) {
	if !wanted {
		return
	}
	numbers := make([]any, len(args))
	for i := range args {
		numbers[i] = len(c.args) + i + 1
	}
	c.terms, c.args = append(c.terms, fmt.Sprintf(term, numbers...)), append(c.args, args...)
}

func (c *conditions) sql() string {
	return strings.Join(append([]string{"true"}, c.terms...), " AND ")
}

// anyCase returns the pattern with which ~ finds text whatever its case. It
// spells the cases out, since lower() and ~* know only ASCII in the C locale.
func anyCase(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		cases := []string{regexp.QuoteMeta(string(r))}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases = append(cases, string(other))
		}
		pattern.WriteString("(?:" + strings.Join(cases, "|") + ")")
	}
	return pattern.String()
}
