package client_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/client"
)

func TestAWrongSettingFailsAtConstruction(t *testing.T) {
	for _, c := range []struct {
		want   string
		option client.Option
	}{
		{"CLIENTERRORS_URL", client.WithURL("")},
		{"WithURL", client.WithURL("localhost:8080")},
		{"WithURL", client.WithURL("https://ada:hunter2@service.test")},
		{"WithToken", client.WithToken("Bearer hunter2")},
		{"WithTokenFunc", client.WithTokenFunc(nil)},
		{"WithRetries", client.WithRetries(-1)},
		{"WithTimeout", client.WithTimeout(0)},
		{"WithQueueSize", client.WithQueueSize(0)},
		{"WithBeforeSend", client.WithBeforeSend(nil)},
		{"WithHTTPClient", client.WithHTTPClient(nil)},
		{"WithLogger", client.WithLogger(nil)},
	} {
		_, err := client.New(client.WithURL("http://service.test"), c.option)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want an error that names %s", err, c.want)
		}
	}
	for _, name := range []string{"FAIL_OPEN", "RETRIES", "TIMEOUT", "QUEUE_SIZE", "SEND_MESSAGES"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CLIENTERRORS_"+name, "maybe")
			if _, err := client.New(client.WithURL("http://service.test")); err == nil || !strings.Contains(err.Error(), "CLIENTERRORS_"+name) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestCodeWinsOverTheEnvironment(t *testing.T) {
	t.Setenv("CLIENTERRORS_URL", "https://service.test/errors/")
	t.Setenv("CLIENTERRORS_TOKEN", "from-env\n")
	t.Setenv("CLIENTERRORS_APP_VERSION", "1.0.0")
	t.Setenv("CLIENTERRORS_SCRUB_KEYS", "patient, ward,")
	t.Setenv("CLIENTERRORS_FAIL_OPEN", "false")
	t.Setenv("CLIENTERRORS_RETRIES", "not read")
	f := &fake{answers: []answer{dropped}}
	c, err := client.New(append(f.options(), client.WithAppVersion("2.0.0"), client.WithRetries(0))...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.Report(t.Context(), client.Report{Scope: "test", Message: "ward=north"}); err == nil {
		t.Error("fail-open is still on")
	}
	wantFields(t, f.sent(t, c, 1)[0], map[string]any{"appVersion": "2.0.0", "message": "ward=[secret]"})
	if r := f.attempts[0].request; r.URL.String() != "https://service.test/errors" || r.Header.Get("Authorization") != "Bearer from-env" {
		t.Errorf("sent to %s with %v", r.URL, r.Header)
	}
}

func TestItCompilesInNothingButScrub(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}").Output()
	if err != nil {
		t.Fatal(err)
	}
	const module = "github.com/clienterrors/clienterrors/"
	for path := range strings.FieldsSeq(string(out)) {
		if path != module+"client" && !strings.HasPrefix(path, module+"scrub") {
			t.Errorf("client depends on %s", path)
		}
	}
}
