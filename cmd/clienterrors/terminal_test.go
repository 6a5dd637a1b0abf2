package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// wantExit runs a command, and checks its exit code and a part of what it prints.
func (s shell) wantExit(code int, want string, args ...string) {
	s.t.Helper()
	command := s.command(args...)
	output, _ := command.CombinedOutput()
	if testkit.WantText(s.t, string(output), want); command.ProcessState.ExitCode() != code {
		s.t.Errorf("%v: exited with %d, want %d", args, command.ProcessState.ExitCode(), code)
	}
}

func TestFromACrashToItsFixInTheTerminal(t *testing.T) {
	s := apptest.Start(t)
	sh := shell{t, []string{"CLIENTERRORS_LISTEN=" + strings.TrimPrefix(s.Origin, "http://"), "CLIENTERRORS_JWT_SECRET=" + apptest.Secret}}
	testkit.WantText(t, sh.output("", "groups", "list"), "No groups match.")
	testkit.WantText(t, sh.output("", "sourcemaps", "upload", filepath.Join(testkit.Root(t), "testdata/shop/1.0.0")), " 0 refused")
	crash := apptest.Shop(t)[0]
	s.Report("ada", crash.Report)
	s.Settle()
	id, place := fmt.Sprint(s.Reports("")[0]["groupId"]), fmt.Sprint(crash.Origin.File, ":", crash.Origin.Line)

	testkit.WantText(t, sh.output("", "groups", "list"), "\n"+id+"  ")
	testkit.WantText(t, sh.output("", "groups", "list", "--environment", "elsewhere"), "No groups match.")
	testkit.WantText(t, sh.output("", "groups", "show", id), place)
	var shown struct {
		Status string
		Report struct{ Frames []struct{ Original any } }
	}
	apptest.Must(t, json.Unmarshal([]byte(sh.output("", "groups", "show", id, "--json")), &shown))
	testkit.WantText(t, fmt.Sprint(shown), "file:"+crash.Origin.File)
	testkit.WantText(t, sh.output("", "releases"), "\n1.0.0  ")
	testkit.WantText(t, sh.output("", "releases", "--json"), `"appVersion": "1.0.0"`)

	readToken := strings.TrimSpace(sh.output("", "token", "bot", "--read"))
	sh.wantExit(1, "--triage", "groups", "resolve", id, "--token", readToken)
	sh.wantExit(1, "Nothing was found", "groups", "show", "999")
	sh.wantExit(1, "Give all, open", "groups", "list", "--status", "done")
	testkit.WantText(t, sh.output("", "groups", "resolve", id, "--in", "1.0.1", "--note", "Checked for null."), "Group "+id+" is resolved")
	testkit.WantText(t, s.Get("/groups/"+id+"/history", readToken).Body, "Checked for null.")
	testkit.WantText(t, sh.output("", "groups", "list"), "No groups match.")
	testkit.WantText(t, sh.output("", "groups", "list", "--status", "all", "--json"), `"resolvedIn": "1.0.1"`)
}

func TestTheExitCodeOfAReleasesCheck(t *testing.T) {
	answers := map[string]string{
		"worse": `{"items":[{"verdict":"same"},{"verdict":"worse"}]}`, "same": `{"items":[{"verdict":"same"}]}`, "unseen": `{"items":[]}`,
		"other JSON": `{"ok":true}`, "a page": "<html>", "": `{"items":[{"appVersion":"same"}]}`,
	}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, answers[r.FormValue("appVersion")])
	}))
	defer service.Close()
	sh := shell{t, []string{"CLIENTERRORS_URL=" + service.URL, "CLIENTERRORS_TOKEN=any"}}
	sh.wantExit(0, "same", "releases", "check", "same")
	sh.wantExit(0, "unknown", "releases", "check", "unseen")
	sh.wantExit(1, "worse", "releases", "check", "worse")
	sh.wantExit(1, `"verdict": "worse"`, "releases", "check", "worse", "--json")
	sh.wantExit(2, "is not the service", "releases", "check", "other JSON")
	sh.wantExit(2, "is not the service", "releases", "check", "a page")
	sh.wantExit(2, "is not available", "releases", "check", "same", "--url", "http://"+testkit.FreeAddr(t))
	sh.wantExit(2, "version is empty", "releases", "check", "")
	sh.wantExit(2, "--help", "releases", "check")
}

func TestACommandsOwnTokenIsOnlyForTheLocalService(t *testing.T) {
	dataDir := filepath.Join(t.TempDir(), "data")
	sh := shell{t, []string{"CLIENTERRORS_DATA_DIR=" + dataDir, "CLIENTERRORS_LISTEN=" + testkit.FreeAddr(t)}}
	sh.wantExit(1, "CLIENTERRORS_TOKEN must be", "groups", "list")
	if _, err := os.Stat(dataDir); !os.IsNotExist(err) {
		t.Errorf("a secret was generated where no service runs: %v", err)
	}

	// Only this proxy would be dialled, if the command tried to call the other host.
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a token left the machine") }))
	defer proxy.Close()
	sh.env = append(sh.env, "CLIENTERRORS_JWT_SECRET="+apptest.Secret, "HTTP_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	sh.wantExit(1, "CLIENTERRORS_TOKEN must be", "groups", "list", "--url", "http://elsewhere.invalid")
}
