package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf16"

	"github.com/clienterrors/clienterrors/internal/markdown"
)

// Any user of the app can write a report, so all that a command prints of an answer
// passes through this file. It lets through no character that a terminal would obey.

// maxCellChars keeps one long text from widening a whole table.
const maxCellChars = 80

// Output says where and how a command prints.
type Output struct {
	io.Writer
	// JSON asks for the API's answer in place of text for people.
	JSON bool
}

// text prints lines for people.
func (o Output) text(lines string) error {
	_, err := io.WriteString(o, markdown.Visible(lines))
	return err
}

// json prints a value with its invisible characters escaped, so that a program still reads them.
func (o Output) json(value json.RawMessage) error {
	var indented, escaped bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(value), "", "  "); err != nil {
		return err
	}
	for _, r := range indented.String() {
		if markdown.IsVisible(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	_, err := fmt.Fprintln(o, escaped.String())
	return err
}

// table prints rows in aligned columns, each row on one line.
func (o Output) table(rows [][]any) error {
	columns := tabwriter.NewWriter(o, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = cell(fmt.Sprint(value))
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	return columns.Flush()
}

func cell(text string) string {
	switch chars := []rune(markdown.OneLine(text)); {
	case len(chars) == 0:
		return "-"
	case len(chars) > maxCellChars:
		return string(chars[:maxCellChars-1]) + "…"
	default:
		return string(chars)
	}
}

// localTime returns t to the minute, or "" for nil.
func localTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04")
}
