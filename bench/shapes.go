package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
)

// setting returns an edit that sets fields.
func setting(fields map[string]any) func(map[string]any) {
	return func(report map[string]any) { maps.Copy(report, fields) }
}

// repeatingStack returns an edit that makes the stack about size bytes long.
func repeatingStack(size int) func(map[string]any) {
	return func(report map[string]any) {
		stack := report["stack"].(string) + "\n"
		report["stack"] = strings.Repeat(stack, size/len(stack))
	}
}

// gzipped returns a workload of some of body's texts, packed ahead of time.
func gzipped(body workload) workload {
	packed, random := make([][]byte, 200), rand.New(rand.NewPCG(1, 1))
	for i := range packed {
		var buffer bytes.Buffer
		packer := gzip.NewWriter(&buffer)
		_, _ = packer.Write(body(nil, random))
		_ = packer.Close()
		packed[i] = buffer.Bytes()
	}
	return func(body []byte, random *rand.Rand) []byte { return append(body, packed[random.IntN(len(packed))]...) }
}

// capturedBodies returns the bodies of a file of captured requests.
func capturedBodies(name string) (bodies []string, err error) {
	file, err := os.Open("testdata/requests/" + name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var request struct{ Body string }
		if err := lines.Decode(&request); err != nil {
			return nil, err
		}
		bodies = append(bodies, request.Body)
	}
	return bodies, nil
}

// sentryEvents returns the captured error events, with a new id each time.
func sentryEvents() (workload, error) {
	bodies, err := capturedBodies("sentry.jsonl")
	var events []string
	for _, body := range bodies {
		if strings.Contains(body, `{"type":"event"}`) {
			events = append(events, regexp.MustCompile(`"event_id":"\w+"`).ReplaceAllString(body, `"event_id":"`+strings.Repeat(anyHex, 32)+`"`))
		}
	}
	return templates(events...), err
}

// cspViolations returns the captured violations, each as a batch of one.
func cspViolations() (workload, error) {
	bodies, err := capturedBodies("reporting.jsonl")
	var batches []string
	for _, body := range bodies {
		var reports []map[string]any
		_ = json.Unmarshal([]byte(body), &reports) // report-uri sends no array
		for _, report := range reports {
			if report["type"] == "csp-violation" {
				batches = append(batches, asTemplate([]any{report}))
			}
		}
	}
	return templates(batches...), err
}
