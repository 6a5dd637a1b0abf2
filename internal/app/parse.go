package app

import (
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/clienterrors/clienterrors/internal/localpg"
)

// Parse fills grammar, a kong command line, from args and the environment, and
// checks the settings of the command that they select.
func Parse(grammar any, args []string, options ...kong.Option) (*kong.Context, error) {
	// Compose files and unit files pass an unset variable as an empty one.
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "CLIENTERRORS_") {
			_ = os.Unsetenv(name)
		}
	}
	parser, err := kong.New(grammar, append(options, kong.Vars{"dataDir": localpg.DefaultDir(), "textFields": textFieldNames()})...)
	if err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return nil, err
	}
	if command := parsed.Selected(); command != nil {
		grammar = command.Target.Addr().Interface()
	}
	return parsed, check(grammar)
}
