package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
)

const (
	path      = "/qqq/v1/assistant/client-errors"
	secret    = "not a secret: it signs the benchmark's tokens"
	userCount = 5000
	userAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36"
)

// A workload appends one request body. It must cost next to nothing, since the
// load shares its cores with what it measures.
type workload func(body []byte, random *rand.Rand) []byte

// shopReports returns the real reports that have a stack.
func shopReports() ([]map[string]any, error) {
	file, err := os.Open("testdata/shop/reports.jsonl")
	if err != nil {
		return nil, fmt.Errorf("run this from the repository's top directory: %w", err)
	}
	defer file.Close()
	var reports []map[string]any
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var line struct{ Report map[string]any }
		if err := json.Unmarshal(bytes.ReplaceAll(lines.Bytes(), []byte("http://127.0.0.1:55500"), []byte("https://shop.example.com")), &line); err != nil {
			return nil, err
		}
		if stack, _ := line.Report["stack"].(string); stack != "" {
			reports = append(reports, line.Report)
		}
	}
	return reports, nil
}

// In a template, each of these bytes stands for a random one of its alphabet.
const (
	anyLetter = "\x01"
	anyDigit  = "\x02"
	anyHex    = "\x03"
	// A string of this alone stands for a number of five digits.
	anyID = "any id"
)

var alphabets = [...]string{1: "abcdefghijklmnopqrstuvwxyz", 2: "123456789", 3: "0123456789abcdef"}

// templates returns a workload that fills in one of texts.
func templates(texts ...string) workload {
	holes := make([][]int, len(texts))
	for i, text := range texts {
		for at := range len(text) {
			if text[at] > 0 && int(text[at]) < len(alphabets) {
				holes[i] = append(holes[i], at)
			}
		}
	}
	return func(body []byte, random *rand.Rand) []byte {
		i, start := random.IntN(len(texts)), len(body)
		body = append(body, texts[i]...)
		for _, at := range holes[i] {
			alphabet := alphabets[texts[i][at]]
			body[start+at] = alphabet[random.IntN(len(alphabet))]
		}
		return body
	}
}

// asTemplate writes v as JSON, with its stand-in bytes unescaped.
func asTemplate(v any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return strings.NewReplacer(`\u0001`, anyLetter, `\u0002`, anyDigit, `\u0003`, anyHex, `"`+anyID+`"`, strings.Repeat(anyDigit, 5)).Replace(text.String())
}

// reportsWith returns a workload of the reports, each changed by edit.
func reportsWith(reports []map[string]any, edit func(report map[string]any)) workload {
	var texts []string
	for _, original := range reports {
		report := maps.Clone(original)
		edit(report)
		texts = append(texts, asTemplate(report))
	}
	return templates(texts...)
}

// storm leaves a report as it is: a few real stacks, over and over.
func storm(map[string]any) {}

// unique makes each message, stack and route different from all others, with
// something in it for the scrubber to remove.
func unique(report map[string]any) {
	word := strings.Repeat(anyLetter, 7)
	report["message"] = fmt.Sprintf("%s in %s for %[2]s@example.com, order %s", report["message"], word, strings.Repeat(anyDigit, 9))
	report["route"] = "/" + word + "/" + strings.Repeat(anyDigit, 4) + "?ref=" + word
	for _, name := range []string{"stack", "componentStack"} {
		if stack, ok := report[name].(string); ok {
			report[name] = regexp.MustCompile(`(?m):\d+(\)?)$`).ReplaceAllString(stack, ":"+strings.Repeat(anyDigit, 5)+"$1")
		}
	}
}

// full adds all that the browser SDK can send: 30 breadcrumbs, 10 tags and a reportId.
func full(report map[string]any) {
	word, number := strings.Repeat(anyLetter, 7), strings.Repeat(anyDigit, 4)
	kinds := [][2]string{
		{"click", "form.checkout > button#" + word}, {"request", "GET /api/products/" + number + " 200"},
		{"navigation", "/products/" + number}, {"input", "input.field-" + word}, {"request", "POST /api/cart/" + number + "/items 201"},
	}
	var trail []map[string]string
	for i := range 30 {
		at := fmt.Sprintf("2026-01-01T12:00:%02d.%sZ", i, strings.Repeat(anyDigit, 3))
		trail = append(trail, map[string]string{"at": at, "type": kinds[i%len(kinds)][0], "text": kinds[i%len(kinds)][1]})
	}
	report["breadcrumbs"], report["reportId"] = trail, strings.Repeat(anyHex, 32)
	report["app"], report["environment"] = "shop", "production"
	report["tags"] = map[string]string{
		"plan": "team", "locale": "en-GB", "theme": "dark", "region": "eu-west", "layout": "wide",
		"tenant": word, "experiment": "checkout-" + anyDigit, "items": anyDigit, "online": "true", "channel": "web",
	}
}

// bearers returns the Authorization header line of each user.
func bearers() ([]string, error) {
	lines := make([]string, userCount)
	for i := range lines {
		token, err := auth.Sign(auth.Config{Secret: []byte(secret)}, userName(i), false, 24*time.Hour)
		if err != nil {
			return nil, err
		}
		lines[i] = "Authorization: Bearer " + token
	}
	return lines, nil
}

func userName(i int) string { return fmt.Sprint("user-", i) }
