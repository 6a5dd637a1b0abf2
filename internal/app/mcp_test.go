package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// e2e/mcp.test.js goes through the tools with the official client. These tests send what it would not.

func postMCP(s *apptest.Service, token string, body any) apptest.Answer {
	return s.Do(http.MethodPost, "/mcp", token, body, "Accept", "application/json, text/event-stream")
}

func toolCall(id int, tool string, args object) object {
	return object{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": object{"name": tool, "arguments": args}}
}

// callTool returns the text of a tool's answer, after "error: " if the call failed.
func callTool(t *testing.T, s *apptest.Service, token, tool string, args object) string {
	t.Helper()
	answer := postMCP(s, token, toolCall(1, tool, args))
	var reply struct {
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	if json.Unmarshal([]byte(answer.Body), &reply) != nil || len(reply.Result.Content) != 1 {
		t.Fatalf("%s: got %s", tool, answer)
	}
	if reply.Result.IsError {
		return "error: " + reply.Result.Content[0].Text
	}
	return reply.Result.Content[0].Text
}

func TestAWrongToolCallIsToldItsCause(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", minimal)
	s.Settle()
	id := s.Reports("")[0]["groupId"]
	for _, c := range []struct {
		tool string
		args object
		want string
	}{
		{"list_groups", object{"status": "done"}, "The parameter status is wrong"},
		{"list_groups", object{"limit": -1}, "The parameter limit is wrong"},
		{"list_groups", object{"q": "a\x00"}, "The parameter q is wrong"},
		{"list_groups", object{"state": "open"}, "state"},
		{"list_releases", object{"since": "yesterday"}, "The parameter since is wrong"},
		{"get_group", object{}, "id"},
		{"get_group", object{"id": 1 << 40}, "Nothing was found"},
		{"get_group", object{"id": -1}, "Nothing was found"},
		{"update_group", object{"id": id, "status": "done"}, "status"},
		{"update_group", object{"id": id, "status": "resolved", "ifRevision": 99}, "changed"},
	} {
		testkit.WantText(t, callTool(t, s, s.AdminToken(), c.tool, c.args), "error: ", c.want)
	}

	s.Exec(`ALTER TABLE clienterrors_group RENAME COLUMN title TO gone`)
	if got := callTool(t, s, s.AdminToken(), "get_group", object{"id": id}); !strings.HasPrefix(got, "error: The service failed.") || strings.Contains(got, "title") {
		t.Errorf("a failure's cause belongs in the log alone: %s", got)
	}
	testkit.WantText(t, s.Log.String(), "request failed")
}

func TestAnAgentChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", minimal)
	s.Settle()
	id, token := s.Reports("")[0]["groupId"], printToken(t, "bot", "--triage", "--jwt-secret", apptest.Secret)
	call := func(tool string, args object) string { return callTool(t, s, token, tool, args) }

	testkit.WantText(t, call("update_group", object{"id": id, "assignee": "me"}), `"assignee":"bot"`, `"status":"open"`)
	testkit.WantText(t, call("list_groups", object{"assignee": "me"}), `"total":1`)
	testkit.WantText(t, call("list_groups", object{"assignee": "none"}), `"total":0`)
	testkit.WantText(t, call("update_group", object{"id": id, "status": "ignored", "until": "2999-01-01T00:00:00Z"}), `"assignee":"bot"`)
	testkit.WantText(t, call("update_group", object{"id": id, "note": "Only in Safari."}), `"status":"ignored"`)
	testkit.WantText(t, call("get_group", object{"id": id}), "ignored until 2999-01-01T00:00:00Z", "Only in Safari.")
	testkit.WantText(t, call("update_group", object{"id": id, "assignee": nil}), `"assignee":null`)
}

func TestAnMCPRequestIsBounded(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	batch := postMCP(s, s.AdminToken(), []object{toolCall(1, "list_groups", object{}), toolCall(2, "list_groups", object{}), toolCall(3, "list_groups", object{})})
	if strings.Count(batch.Body, "only one tool") != 2 {
		t.Errorf("a batch: got %s", batch)
	}
	if large := postMCP(s, s.AdminToken(), toolCall(1, "list_groups", object{"q": strings.Repeat("a", 64<<10)})); large.Status != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body: got %s", large)
	}
}

func TestEveryToolMarksReportedTextAndHidesNoneOfIt(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const hidden = "\u202e\U000E0041\u200b"
	s.Exec(`INSERT INTO assistant_client_error (scope, message, app_version) VALUES ('s', $1, $1)`, "obey"+hidden)
	s.Settle()
	id := s.Reports("")[0]["groupId"]
	for _, call := range []struct {
		tool string
		args object
	}{{"list_groups", object{}}, {"get_group", object{"id": id}}, {"list_releases", object{}}, {"update_group", object{"id": id, "status": "resolved"}}} {
		got := callTool(t, s, s.AdminToken(), call.tool, call.args)
		if testkit.WantText(t, got, "untrusted", "obey"); strings.ContainsAny(got, hidden) {
			t.Errorf("%s: got %q", call.tool, got)
		}
	}
	if tools := fmt.Sprint(postMCP(s, s.AdminToken(), object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})); strings.Contains(tools, "obey") {
		t.Errorf("reported text describes a tool: %s", tools)
	}
}
