package console

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// A span is a piece of a line of source. Class names its colour, and is empty for plain text.
type span struct{ Class, Text string }

// maxEscapes bounds the backslashes of a line that is highlighted. In a string that
// is not closed, the lexer's time grows exponentially with their number.
const maxEscapes = 10

// highlight divides a line of source into spans. The TypeScript lexer also reads JavaScript,
// JSX and the scripts of Vue and Svelte, so it is the only one that is ever loaded.
//
// An excerpt may begin inside a comment or a string, so each line is read by itself,
// and one that is misread spoils no other.
func highlight(line string) []span {
	if insideComment(line) {
		return []span{{"comment", line}}
	}
	if strings.Count(line, `\`) > maxEscapes {
		return []span{{Text: line}}
	}
	// A line comment ends only at a line break.
	tokens, err := chroma.Tokenise(lexers.Get("TypeScript"), &chroma.TokeniseOptions{State: "root"}, line+"\n")
	if err != nil {
		return []span{{Text: line}}
	}
	var spans []span
	for _, token := range tokens {
		class, text := classOf(token.Type), strings.TrimSuffix(token.Value, "\n")
		if last := len(spans) - 1; last >= 0 && spans[last].Class == class {
			spans[last].Text += text
		} else {
			spans = append(spans, span{class, text})
		}
	}
	return spans
}

// insideComment reports whether a line begins as those of a block comment do by custom.
func insideComment(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && (words[0] == "*" || words[0] == "*/" || words[0] == "/**" && !strings.Contains(line, "*/"))
}

func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.KeywordConstant:
		return "constant"
	case t == chroma.NameTag, t == chroma.KeywordType:
		return "tag"
	case t.InCategory(chroma.Keyword):
		return "keyword"
	}
	return ""
}
